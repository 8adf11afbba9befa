# Finds OpenMP and Boost.Context, and builds the CPU runtime. cmake/backend.cmake lists what this file sets.

find_package(OpenMP QUIET COMPONENTS CXX)
if(NOT OpenMP_CXX_FOUND)
  message(FATAL_ERROR "BACKEND=omp needs OpenMP, which ${CMAKE_CXX_COMPILER} lacks. For clang, install libomp-dev of "
                      "the same version (conda-forge: llvm-openmp), or set -DCMAKE_CXX_COMPILER=g++.")
endif()

find_path(LOCKSTEP_BOOST_INCLUDE_DIR boost/context/detail/fcontext.hpp HINTS ${BOOST_ROOT} ENV BOOST_ROOT
          PATH_SUFFIXES include)
find_library(LOCKSTEP_BOOST_CONTEXT NAMES libboost_context.a boost_context NAMES_PER_DIR
             HINTS ${BOOST_ROOT} ENV BOOST_ROOT PATH_SUFFIXES lib lib64)
if(NOT LOCKSTEP_BOOST_INCLUDE_DIR OR NOT LOCKSTEP_BOOST_CONTEXT)
  message(FATAL_ERROR "BACKEND=omp needs Boost.Context. Install libboost-context-dev (conda-forge: libboost-devel; on "
                      "a cluster: module load Boost), or set -DBOOST_ROOT=/path/to/boost.")
endif()

set(LOCKSTEP_CPU_ARCH native CACHE STRING "The instruction set that kernels are compiled for, as -march takes it")
set(LOCKSTEP_ARCHITECTURE_FLAGS -march=${LOCKSTEP_CPU_ARCH})
include(CheckCXXCompilerFlag)
string(MAKE_C_IDENTIFIER "LOCKSTEP_HAS_MARCH_${LOCKSTEP_CPU_ARCH}" has_march)
check_cxx_compiler_flag(${LOCKSTEP_ARCHITECTURE_FLAGS} ${has_march})
if(NOT ${has_march})
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} does not know -march=${LOCKSTEP_CPU_ARCH}. Set -DLOCKSTEP_CPU_ARCH to an "
                      "instruction set that it knows, such as x86-64-v3.")
endif()

set(LOCKSTEP_BACKEND_FOLDER openmp)
set(LOCKSTEP_COMPILER_STYLE host)
set(LOCKSTEP_DEVICE_COMPILER "${CMAKE_CXX_COMPILER}")
# A large frame must touch its stack's guard page rather than jump over it, and CUDA code reads memory through pointers
# of other types freely.
set(LOCKSTEP_DEVICE_FLAGS -fstack-clash-protection -fno-strict-aliasing)
# Compilers leave half of an AVX-512 register unused unless they are asked, and the library's packs fill it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(LOCKSTEP_LIBRARY_FLAGS -mprefer-vector-width=512)
endif()
set(LOCKSTEP_BACKEND_HEADER_FOLDERS openmp/include common/include)
set(LOCKSTEP_BACKEND_LIBRARIES ${OpenMP_CXX_LIBRARIES} -lpthread -ldl)
include("${CMAKE_CURRENT_LIST_DIR}/omp_simd.cmake")
set(LOCKSTEP_RUNTIME_TARGET lockstep_runtime)
add_subdirectory(backends/openmp)
