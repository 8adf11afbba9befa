# `cpack` in the build folder makes an archive, and `cpack -G DEB` a Debian package.

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME lockstep-${BACKEND})
set(CPACK_PACKAGE_VENDOR "The Lockstep project")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}" CACHE STRING "The maintainer that a package names")
set(CPACK_PACKAGE_DESCRIPTION "lockstep-cc, the lockstep tool, the kernel library and its CMake package.")
set(CPACK_VERBATIM_VARIABLES ON)

# Each backend's package has the same files.
set(others lockstep-cuda lockstep-hip lockstep-omp)
list(REMOVE_ITEM others ${CPACK_PACKAGE_NAME})
list(JOIN others ", " CPACK_DEBIAN_PACKAGE_CONFLICTS)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)

set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/package_dependencies.cmake")
set(CPACK_LOCKSTEP_NEEDED_FILES "${CMAKE_CXX_COMPILER}" "${LOCKSTEP_DEVICE_COMPILER}"
                                ${LOCKSTEP_CLANG_OPENMP} ${LOCKSTEP_BACKEND_LIBRARIES})
if(LOCKSTEP_COMPILER_STYLE STREQUAL "clang-hip")
  list(APPEND CPACK_LOCKSTEP_NEEDED_FILES "${LOCKSTEP_HIP_INCLUDE_DIR}/hip/hip_runtime.h"
                                          "${LOCKSTEP_HIP_DEVICE_LIBRARY_DIR}/ocml.bc" ${LOCKSTEP_OWN_COMPILER})
endif()
if(LOCKSTEP_HAS_CCCL_FOLDER)
  foreach(header thrust/version.h cub/version.cuh cuda/atomic)
    list(APPEND CPACK_LOCKSTEP_NEEDED_FILES "${LOCKSTEP_CCCL_DIR}/${header}")
  endforeach()
endif()
foreach(library IN LISTS LOCKSTEP_LIBRARY_NAMES)
  if(TARGET lockstep_${library})
    get_target_property(needs lockstep_${library} LOCKSTEP_NEEDS)
    list(APPEND CPACK_LOCKSTEP_NEEDED_FILES ${needs})
  endif()
endforeach()
list(FILTER CPACK_LOCKSTEP_NEEDED_FILES INCLUDE REGEX "^/")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
