# Finds OpenMP, Boost.Context and LLVM, and builds the CPU runtime. cmake/backend.cmake lists what this file sets.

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

set(LOCKSTEP_ENGINE simd CACHE STRING "What runs kernels on omp unless --engine is given: simd or fibers")
set_property(CACHE LOCKSTEP_ENGINE PROPERTY STRINGS simd fibers auto)
if(NOT LOCKSTEP_ENGINE MATCHES "^(auto|simd|fibers)$")
  message(FATAL_ERROR "LOCKSTEP_ENGINE is '${LOCKSTEP_ENGINE}'. Set it to simd or fibers.")
endif()

set(LOCKSTEP_BACKEND_FOLDER openmp)
set(LOCKSTEP_COMPILER_STYLE host)
# Compilers leave half of an AVX-512 register unused unless they are asked, and the library's packs fill it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(LOCKSTEP_LIBRARY_FLAGS -mprefer-vector-width=512)
endif()
set(LOCKSTEP_BACKEND_HEADER_FOLDERS openmp/include common/include)

include("${CMAKE_CURRENT_LIST_DIR}/llvm.cmake")
find_library(LOCKSTEP_SLEEF NAMES sleef libsleef.so.3 DOC "SLEEF, the SIMD engine's vector math library")
if(NOT lacking AND NOT LOCKSTEP_SLEEF)
  set(lacking SLEEF)
endif()
if(lacking)
  message(FATAL_ERROR "BACKEND=omp needs ${lacking}. Install clang-19, libclang-19-dev, llvm-19-dev and libsleef-dev "
                      "(conda-forge: clangxx, clangdev, llvmdev and sleef), or set -DLOCKSTEP_LLVM_CONFIG=/path/to/llvm-config.")
endif()
find_library(LOCKSTEP_CLANG_OPENMP omp PATHS "${LOCKSTEP_LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH)
set(LOCKSTEP_LOWERING cpu)
set(LOCKSTEP_DEVICE_COMPILER "${LOCKSTEP_OWN_COMPILER}")
# A large frame must touch its stack's guard page rather than jump over it.
set(LOCKSTEP_DEVICE_FLAGS -fstack-clash-protection ${LOCKSTEP_OWN_FLAGS})
include("${CMAKE_CURRENT_LIST_DIR}/cccl.cmake")

set(LOCKSTEP_CPU_ARCH native CACHE STRING "The instruction set that kernels are compiled for, as -march takes it")
set(LOCKSTEP_ARCHITECTURE_FLAGS -march=${LOCKSTEP_CPU_ARCH})
execute_process(COMMAND "${LOCKSTEP_DEVICE_COMPILER}" ${LOCKSTEP_DEVICE_FLAGS} ${LOCKSTEP_ARCHITECTURE_FLAGS}
                        -fsyntax-only -x c++ /dev/null RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
if(status)
  message(FATAL_ERROR "${LOCKSTEP_DEVICE_COMPILER} does not know -march=${LOCKSTEP_CPU_ARCH}. Set -DLOCKSTEP_CPU_ARCH to "
                      "an instruction set that it knows, such as x86-64-v3.")
endif()

set(LOCKSTEP_BACKEND_LIBRARIES "${LOCKSTEP_SLEEF}" -lpthread -ldl)
if(LOCKSTEP_CLANG_OPENMP)
  # For the OpenMP code in a .cu file, where the host's compiler links. The library then serves g++'s code too, and the
  # runtime's. It stands before the runtime, whose own calls would otherwise make every program need it.
  set(LOCKSTEP_OPENMP_LINK "-Wl,--push-state,--as-needed,${LOCKSTEP_CLANG_OPENMP},--pop-state")
endif()
set(LOCKSTEP_RUNTIME_TARGET lockstep_runtime)
add_subdirectory(backends/openmp)
