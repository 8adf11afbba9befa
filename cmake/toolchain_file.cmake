# Writes lib/lockstep/toolchain.conf, which tells lockstep-cc how this backend compiles and links: one for the build
# folder, and one to install, in which @PREFIX@ stands for wherever the install lies.

function(lockstep_write_toolchain_file path backend_folders library_header_folders library_folder)
  set(backend ${BACKEND})
  set(version ${PROJECT_VERSION})
  set(style ${LOCKSTEP_COMPILER_STYLE})
  set(host_compiler "${CMAKE_CXX_COMPILER}")
  set(device_compiler "${LOCKSTEP_DEVICE_COMPILER}")
  set(device_flag ${LOCKSTEP_DEVICE_FLAGS})
  set(architecture_flag ${LOCKSTEP_ARCHITECTURE_FLAGS})
  set(header_folder ${backend_folders})
  set(system_header_folder ${library_header_folders} ${LOCKSTEP_VENDOR_HEADER_FOLDERS})
  set(definition ${LOCKSTEP_BACKEND_DEFINITIONS})
  # A program must carry the sanitizers that the libraries were built with.
  separate_arguments(host_flag UNIX_COMMAND "${CMAKE_CXX_FLAGS}")
  list(FILTER host_flag INCLUDE REGEX "^-f(no-)?sanitize")

  if(BACKEND STREQUAL "omp")
    set(default_engine ${LOCKSTEP_ENGINE})
  endif()
  if(LOCKSTEP_CLANG_OPENMP)
    set(clang_openmp "${LOCKSTEP_CLANG_OPENMP}")
    set(clang_openmp_headers ${LOCKSTEP_CLANG_OPENMP_INCLUDE_DIR})
  endif()

  set(link_flag "")
  foreach(library lockstep_harness lockstep lockstep_core)
    list(APPEND link_flag "${library_folder}/lib${library}.a")
  endforeach()
  if(LOCKSTEP_RUNTIME_TARGET)
    list(APPEND link_flag "${library_folder}/lib${LOCKSTEP_RUNTIME_TARGET}.so" -Xlinker -rpath -Xlinker "${library_folder}")
  endif()
  if(TARGET lockstep_mpi)
    list(APPEND link_flag -L "${library_folder}") # For -llockstep_mpi.
  endif()
  foreach(library IN LISTS LOCKSTEP_BACKEND_LIBRARIES)
    list(APPEND link_flag "${library}")
    get_filename_component(folder "${library}" DIRECTORY)
    if(library MATCHES "^/.*\\.so[.0-9]*$" AND NOT folder MATCHES "^(/usr)?/lib(64|/${CMAKE_LIBRARY_ARCHITECTURE})?$")
      list(APPEND link_flag "-Wl,-rpath,${folder}")
    endif()
  endforeach()

  set(record_flag "${LOCKSTEP_RECORD_LINK_FLAG}")
  set(record_library "${library_folder}/liblockstep_record.a")

  set(text "# How lockstep-cc compiles and links. A key that stands on several lines is a list.\n")
  foreach(key backend version style host_compiler host_flag device_compiler device_flag architecture_flag header_folder
              system_header_folder definition link_flag default_engine clang_openmp
              clang_openmp_headers record_flag record_library)
    foreach(value IN LISTS ${key})
      string(APPEND text "${key}=${value}\n")
    endforeach()
  endforeach()
  file(GENERATE OUTPUT "${path}" CONTENT "${text}")
endfunction()

list(TRANSFORM LOCKSTEP_BACKEND_HEADER_FOLDERS PREPEND "${PROJECT_SOURCE_DIR}/backends/" OUTPUT_VARIABLE built)
list(APPEND built ${LOCKSTEP_GENERATED_HEADER_FOLDER})
set(library_headers core kernels tools/lockstep)
if(TARGET lockstep_mpi)
  list(APPEND library_headers mpi)
endif()
list(TRANSFORM library_headers REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/\\1/include")
get_property(toolchain_file GLOBAL PROPERTY LOCKSTEP_TOOLCHAIN_FILE)
lockstep_write_toolchain_file("${toolchain_file}" "${built}" "${library_headers}" "${PROJECT_BINARY_DIR}/lib")

list(TRANSFORM LOCKSTEP_BACKEND_HEADER_FOLDERS PREPEND "@PREFIX@/include/lockstep/backends/" OUTPUT_VARIABLE installed)
list(APPEND installed "@PREFIX@/include/lockstep/backends/generated")
lockstep_write_toolchain_file("${PROJECT_BINARY_DIR}/package/toolchain.conf" "${installed}" "@PREFIX@/include"
                              "@PREFIX@/lib")
