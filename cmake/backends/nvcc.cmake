# Finds nvcc and its runtime library, for the cuda backend and for HIP's NVIDIA platform.

find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc
             HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_HOME ENV CUDA_PATH
             PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin DOC "NVIDIA's CUDA compiler")
find_program(nvcc NAMES "${CMAKE_CUDA_COMPILER}" NO_CACHE)
if(nvcc)
  set(CUDAToolkit_NVCC_EXECUTABLE "${nvcc}" CACHE FILEPATH "nvcc, for finding its libraries" FORCE)
  get_filename_component(CUDAToolkit_ROOT "${nvcc}/../.." ABSOLUTE)
  find_package(CUDAToolkit QUIET)
endif()
if(NOT nvcc OR NOT TARGET CUDA::cudart_static)
  message(FATAL_ERROR "BACKEND=${BACKEND} needs the CUDA Toolkit, 12.0 or later, and none was found. Install it (on a "
                      "cluster: module load CUDA), or set -DCMAKE_CUDA_COMPILER=/path/to/nvcc. "
                      "-DBACKEND=omp needs no GPU toolchain.")
endif()

if(DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}" CACHE STRING "NVIDIA architectures to compile for")
endif()
set(CMAKE_CUDA_ARCHITECTURES "80;90" CACHE STRING "NVIDIA architectures to compile for")

# As in CMake's own CUDA support, a plain number gives both machine code and PTX, which newer GPUs can load.
set(LOCKSTEP_ARCHITECTURE_FLAGS "")
foreach(architecture IN LISTS CMAKE_CUDA_ARCHITECTURES)
  if(architecture MATCHES "^(native|all|all-major)$")
    list(APPEND LOCKSTEP_ARCHITECTURE_FLAGS -arch=${architecture})
  elseif(architecture MATCHES "^([0-9]+[af]?)(-real|-virtual)?$")
    if(NOT CMAKE_MATCH_2 STREQUAL "-virtual")
      list(APPEND LOCKSTEP_ARCHITECTURE_FLAGS -gencode=arch=compute_${CMAKE_MATCH_1},code=sm_${CMAKE_MATCH_1})
    endif()
    if(NOT CMAKE_MATCH_2 STREQUAL "-real")
      list(APPEND LOCKSTEP_ARCHITECTURE_FLAGS -gencode=arch=compute_${CMAKE_MATCH_1},code=compute_${CMAKE_MATCH_1})
    endif()
  else()
    message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES holds '${architecture}'. Give numbers, such as \"80;90\".")
  endif()
endforeach()

set(LOCKSTEP_COMPILER_STYLE nvcc)
set(LOCKSTEP_DEVICE_COMPILER "${nvcc}")
# Device code may hold lambdas and call constexpr functions, as it may on the other backends.
set(LOCKSTEP_DEVICE_FLAGS --extended-lambda --expt-relaxed-constexpr)
set(LOCKSTEP_VENDOR_HEADER_FOLDERS ${CUDAToolkit_INCLUDE_DIRS})
# Since CUDA 13 Thrust has a folder that only nvcc knows, and a C++ compiler would find the system's copy in its place.
find_path(toolkit_cccl thrust/version.h PATHS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl NO_DEFAULT_PATH NO_CACHE)
if(toolkit_cccl AND NOT toolkit_cccl IN_LIST LOCKSTEP_VENDOR_HEADER_FOLDERS)
  list(APPEND LOCKSTEP_VENDOR_HEADER_FOLDERS "${toolkit_cccl}")
endif()
get_target_property(cudart CUDA::cudart_static IMPORTED_LOCATION)
set(LOCKSTEP_BACKEND_LIBRARIES "${cudart}" -lpthread -ldl -lrt)
