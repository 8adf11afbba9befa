# Finds the libraries that several folders here are built over.

# Sets `lacking` to the first of ROCm's libraries that is missing, `found` to their files, and `folders` to their headers'.
function(lockstep_find_rocm_libraries)
  get_filename_component(root "${LOCKSTEP_HIP_INCLUDE_DIR}" DIRECTORY)
  foreach(list lacking found folders)
    set(${list} "")
  endforeach()
  foreach(name IN LISTS ARGN)
    # A release's libraries work only with its own runtime, so the system's folders count only if that lies there.
    set(search HINTS ${LOCKSTEP_ROCM_LIBRARIES_ROOT} "${root}" ${ROCM_PATH} NO_DEFAULT_PATH)
    find_path(LOCKSTEP_${name}_INCLUDE_DIR ${name}/${name}.h ${search} PATH_SUFFIXES include)
    find_library(LOCKSTEP_${name}_LIBRARY ${name} ${search} PATH_SUFFIXES lib lib64 "lib/${CMAKE_LIBRARY_ARCHITECTURE}")
    if(NOT lacking AND NOT (LOCKSTEP_${name}_INCLUDE_DIR AND LOCKSTEP_${name}_LIBRARY))
      set(lacking ${name})
    endif()
    list(APPEND found "${LOCKSTEP_${name}_LIBRARY}")
    list(APPEND folders "${LOCKSTEP_${name}_INCLUDE_DIR}")
  endforeach()
  foreach(list lacking found folders)
    set(${list} "${${list}}" PARENT_SCOPE)
  endforeach()
endfunction()

set(LOCKSTEP_ROCM_LIBRARIES_ROOT "" CACHE PATH "Where hipBLAS and its kin are, if not beside HIP")

# LOCKSTEP_BLAS gets BLAS and LAPACK with Fortran's interface and 32-bit integers, or nothing.
set(LOCKSTEP_BLAS "")
if(BACKEND STREQUAL "omp")
  if(NOT DEFINED BLA_VENDOR AND NOT DEFINED ENV{BLA_VENDOR})
    set(BLA_VENDOR OpenBLAS)
  endif()
  set(BLA_SIZEOF_INTEGER 4)
  find_package(LAPACK QUIET)
  if(LAPACK_FOUND)
    set(LOCKSTEP_BLAS ${LAPACK_LIBRARIES})
    list(REMOVE_DUPLICATES LOCKSTEP_BLAS)
  endif()
endif()
