# Finds NVIDIA's CCCL, which programs may use and Lockstep itself does not, and links lib/lockstep/cccl to it. The folder
# that holds a copy is never searched itself, since NVIDIA's runtime headers may lie in it too.

set(LOCKSTEP_CCCL_PARTS thrust cub cuda nv)

# Makes `folder` hold links to the copy in `copy`, and nothing else.
function(lockstep_link_cccl folder copy)
  file(REMOVE_RECURSE "${folder}")
  file(MAKE_DIRECTORY "${folder}")
  foreach(part IN LISTS LOCKSTEP_CCCL_PARTS)
    file(CREATE_LINK "${copy}/${part}" "${folder}/${part}" SYMBOLIC)
  endforeach()
endfunction()

# Gives the version of the copy in `folder`, or nothing unless it has all three libraries. ROCm's Thrust has no CUB.
function(lockstep_cccl_version result folder)
  set(${result} "" PARENT_SCOPE)
  if(EXISTS "${folder}/thrust/version.h" AND EXISTS "${folder}/cub/version.cuh" AND EXISTS "${folder}/cuda/atomic")
    file(STRINGS "${folder}/cub/version.cuh" number REGEX "^#define CUB_VERSION [0-9]+")
    string(REGEX MATCH "[0-9]+" number "${number}")
    math(EXPR major "${number} / 100000")
    math(EXPR minor "${number} / 100 % 1000")
    set(${result} ${major}.${minor} PARENT_SCOPE)
  endif()
endfunction()

# A toolkit's copy goes before the system's, which is older than most programs of today expect.
function(_lockstep_search_cccl result)
  set(${result} "" PARENT_SCOPE)
  cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST prefixes)
  foreach(prefix IN LISTS CMAKE_PREFIX_PATH prefixes CUDAToolkit_ROOT
                 ITEMS $ENV{CUDAToolkit_ROOT} $ENV{CUDA_HOME} $ENV{CUDA_PATH} /usr/local/cuda /opt/cuda /usr/local /usr)
    foreach(folder "${prefix}/include/cccl" "${prefix}/include")
      lockstep_cccl_version(version "${folder}")
      if(version)
        set(${result} "${folder}" PARENT_SCOPE)
        return()
      endif()
    endforeach()
  endforeach()
endfunction()

set(LOCKSTEP_CCCL_DIR "" CACHE PATH "The folder that holds CCCL's thrust/, cub/ and cuda/; if empty, one is searched for")
if(LOCKSTEP_CCCL_DIR)
  get_filename_component(LOCKSTEP_CCCL_DIR "${LOCKSTEP_CCCL_DIR}" ABSOLUTE)
else()
  _lockstep_search_cccl(LOCKSTEP_CCCL_DIR)
endif()

if(NOT LOCKSTEP_CCCL_DIR)
  message(STATUS "CCCL was not found, so programs cannot use Thrust, CUB or libcu++")
  return()
endif()
lockstep_cccl_version(cccl_version "${LOCKSTEP_CCCL_DIR}")
if(NOT cccl_version)
  message(FATAL_ERROR "LOCKSTEP_CCCL_DIR is '${LOCKSTEP_CCCL_DIR}', which lacks thrust/, cub/ or cuda/. Name the folder "
                      "that holds all three, such as /usr/local/cuda/include/cccl, or leave it empty.")
endif()
message(STATUS "CCCL ${cccl_version}: ${LOCKSTEP_CCCL_DIR}")
set(LOCKSTEP_HAS_CCCL_FOLDER TRUE)
lockstep_link_cccl("${PROJECT_BINARY_DIR}/lib/lockstep/cccl" "${LOCKSTEP_CCCL_DIR}")
