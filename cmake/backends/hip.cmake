# Finds HIP, for AMD GPUs or on its NVIDIA platform. cmake/backend.cmake lists what this file sets.

set(LOCKSTEP_HIP_PLATFORM amd CACHE STRING "What HIP runs on: amd or nvidia")
set_property(CACHE LOCKSTEP_HIP_PLATFORM PROPERTY STRINGS amd nvidia)
if(NOT LOCKSTEP_HIP_PLATFORM MATCHES "^(amd|nvidia)$")
  message(FATAL_ERROR "LOCKSTEP_HIP_PLATFORM is '${LOCKSTEP_HIP_PLATFORM}'. Set it to amd for ROCm, or to nvidia to "
                      "run HIP over CUDA.")
endif()

function(_lockstep_hip_missing what setting)
  message(FATAL_ERROR "BACKEND=hip needs ${what}, which was not found. Install ROCm 5.2 or later (Debian, Ubuntu: "
                      "apt install hipcc libamdhip64-dev rocm-device-libs; on a cluster: module load rocm), or set "
                      "-DROCM_PATH=/path/to/rocm or -D${setting}. -DBACKEND=omp needs no GPU toolchain.")
endfunction()

# A ROCm that the user names is the only one searched: parts of two releases do not work together.
set(rocm_roots ${ROCM_PATH} ${HIP_PATH})
if(NOT rocm_roots)
  set(rocm_roots $ENV{ROCM_PATH} $ENV{HIP_PATH})
endif()
if(rocm_roots)
  set(rocm_search PATHS ${rocm_roots} NO_DEFAULT_PATH)
else()
  if(IS_ABSOLUTE "${CMAKE_HIP_COMPILER}" AND CMAKE_HIP_COMPILER MATCHES "^(.+)/llvm/bin/[^/]+$")
    string(REGEX REPLACE "/lib$" "" rocm_roots "${CMAKE_MATCH_1}")
  endif()
  set(rocm_search HINTS ${rocm_roots} /opt/rocm)
endif()

find_path(LOCKSTEP_HIP_INCLUDE_DIR hip/hip_runtime_api.h ${rocm_search} PATH_SUFFIXES include
          DOC "The folder that holds HIP's headers, under hip/")
if(NOT EXISTS "${LOCKSTEP_HIP_INCLUDE_DIR}/hip/hip_version.h")
  _lockstep_hip_missing("hip/hip_runtime_api.h" "LOCKSTEP_HIP_INCLUDE_DIR=/path/to/include")
endif()
file(STRINGS "${LOCKSTEP_HIP_INCLUDE_DIR}/hip/hip_version.h" hip_version REGEX "define HIP_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM hip_version REPLACE "^[^0-9]*([0-9]+).*$" "\\1")
list(JOIN hip_version . hip_version)
if(hip_version VERSION_LESS 5.2)
  message(FATAL_ERROR "${LOCKSTEP_HIP_INCLUDE_DIR} holds HIP ${hip_version}, and BACKEND=hip needs 5.2 or later. "
                      "Set -DROCM_PATH to a newer ROCm, in a fresh build folder.")
endif()
message(STATUS "HIP ${hip_version} for ${LOCKSTEP_HIP_PLATFORM}: ${LOCKSTEP_HIP_INCLUDE_DIR}")

set(LOCKSTEP_BACKEND_FOLDER hip)
include("${CMAKE_CURRENT_LIST_DIR}/hip_names.cmake")
lockstep_generate_hip_mapping("${LOCKSTEP_GENERATED_HEADER_FOLDER}/lockstep/hip")

if(LOCKSTEP_HIP_PLATFORM STREQUAL "amd")
  lockstep_generate_hip_hiding("${LOCKSTEP_GENERATED_HEADER_FOLDER}/lockstep/hip")
  include("${CMAKE_CURRENT_LIST_DIR}/hip_amd.cmake")
  set(LOCKSTEP_BACKEND_HEADER_FOLDERS hip/include common/include)
  set(LOCKSTEP_VENDOR_HEADER_FOLDERS "${LOCKSTEP_HIP_INCLUDE_DIR}")
  set(LOCKSTEP_BACKEND_DEFINITIONS __HIP_PLATFORM_AMD__)
  # NVIDIA's CCCL may lie in /usr/include. All its code for GPUs includes one of these, and rocThrust none. The parts of
  # an old libcu++ find each other by relative paths, so there each public header is hidden.
  file(GLOB public_headers LIST_DIRECTORIES false RELATIVE /usr/include /usr/include/cuda/* /usr/include/cuda/std/*)
  foreach(header cub/util_namespace.cuh cuda/std/detail/__config ${public_headers})
    _lockstep_write_header("${PROJECT_BINARY_DIR}/lib/lockstep/no_cccl/${header}" "Hides the system's CCCL."
                           "#error \"CCCL needs PTX, which ROCm's compiler does not read\"\n")
  endforeach()
  include("${CMAKE_CURRENT_LIST_DIR}/hip_llvm.cmake")
else()
  include("${CMAKE_CURRENT_LIST_DIR}/nvcc.cmake")
  if(hip_version VERSION_LESS 5.7 OR (hip_version VERSION_LESS 7 AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13))
    message(FATAL_ERROR "HIP's NVIDIA platform needs HIP 5.7 or later, and before HIP 7 it needs CUDA 12. Found HIP "
                        "${hip_version} and CUDA ${CUDAToolkit_VERSION}. scripts/hip-on-nvidia gets a pair that works.")
  endif()
  set(LOCKSTEP_BACKEND_HEADER_FOLDERS hip/include)
  list(APPEND LOCKSTEP_VENDOR_HEADER_FOLDERS "${LOCKSTEP_HIP_INCLUDE_DIR}")
  set(LOCKSTEP_BACKEND_DEFINITIONS __HIP_PLATFORM_NVIDIA__)
endif()
