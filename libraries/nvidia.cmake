# Makes lockstep::NAME of each of NVIDIA's own libraries that is installed.

foreach(library IN LISTS LOCKSTEP_LIBRARY_NAMES)
  lockstep_read_library_table(${library})
  lockstep_generate_library(${library} "${CMAKE_CURRENT_BINARY_DIR}/${library}" "")
  find_path(LOCKSTEP_${library}_INCLUDE_DIR ${header} HINTS ${CUDAToolkit_INCLUDE_DIRS} ENV NCCL_ROOT ENV NCCL_HOME
            PATH_SUFFIXES include)
  set(folder "${LOCKSTEP_${library}_INCLUDE_DIR}")
  set(file "")
  # NVTX is all headers. NVML comes with the driver, and the toolkit has a stub to link with.
  if(rows MATCHES "(^|;)(plain|work)")
    list(GET links 0 name)
    find_library(LOCKSTEP_${library}_LIBRARY ${name} HINTS "${CUDAToolkit_LIBRARY_DIR}" "${folder}/.."
                 PATH_SUFFIXES lib lib64 stubs)
    set(file "${LOCKSTEP_${library}_LIBRARY}")
  endif()
  if(NOT folder OR file MATCHES "NOTFOUND$")
    continue()
  endif()
  add_library(lockstep_${library} INTERFACE)
  add_library(lockstep::${library} ALIAS lockstep_${library})
  if(file MATCHES "^(.*/stubs)/")
    # By its path, the stub would become the library that the program loads.
    set(file "-L${CMAKE_MATCH_1}" -l${name})
  endif()
  target_link_libraries(lockstep_${library} INTERFACE lockstep_backend ${file})
  if(NOT folder STREQUAL "/usr/include")
    target_include_directories(lockstep_${library} SYSTEM INTERFACE "${folder}")
  endif()
endforeach()
