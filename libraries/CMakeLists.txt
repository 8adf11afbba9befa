# NVIDIA's libraries. On cuda, lockstep::NAME is the toolkit's own. Elsewhere each folder builds one over the backend's.

foreach(library IN LISTS LOCKSTEP_LIBRARY_NAMES)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library}/functions.txt)
endforeach()

if(LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  include(nvidia.cmake)
  return()
endif()

# lockstep_add_vendor_library(<name> SOURCES <files>... [LIBRARIES <paths and flags>...] [HEADER_FOLDERS <folders>...])
# With ONLY <function>, the library beneath has NVIDIA's names, and the sources define just that one function.
function(lockstep_add_vendor_library library)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" ONLY "SOURCES;LIBRARIES;HEADER_FOLDERS")
  set(generated "${LOCKSTEP_GENERATED_HEADER_FOLDER}/lockstep/${library}")
  lockstep_generate_library(${library} "${generated}" "")
  file(STRINGS "${generated}/names.txt" first LIMIT_COUNT 1)
  set(entries "${generated}/entries.cpp")
  if(arg_ONLY)
    set(first ${arg_ONLY})
    set(entries "")
  endif()
  add_library(lockstep_${library} STATIC ${entries} ${arg_SOURCES})
  add_library(lockstep::${library} ALIAS lockstep_${library})
  if(arg_SOURCES MATCHES "\\.cu(;|$)")
    lockstep_compile_kernels(lockstep_${library})
  endif()
  list(REMOVE_ITEM arg_HEADER_FOLDERS /usr/include)
  target_include_directories(lockstep_${library} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_include_directories(lockstep_${library} SYSTEM PRIVATE ${arg_HEADER_FOLDERS})
  target_link_libraries(lockstep_${library} PUBLIC lockstep_core PRIVATE ${arg_LIBRARIES})
  # The functions are one object. Asking for it lets the library stand anywhere on a command line, as a shared one can.
  target_link_options(lockstep_${library} INTERFACE LINKER:--undefined=${first})
  set_target_properties(lockstep_${library} PROPERTIES LOCKSTEP_FIRST_FUNCTION "${first}" LOCKSTEP_NEEDS "${arg_LIBRARIES}")
endfunction()

# In place of that, where what the library is built over is missing. A file that includes its header gets this error.
function(lockstep_leave_out_vendor_library library lacking packages)
  lockstep_read_library_table(${library})
  set(refusal "${title} is not offered on this ${BACKEND} backend, which was built without ${lacking}.")
  string(APPEND refusal " Install ${packages} and build Lockstep again")
  message(STATUS "${refusal} if you need it.")
  lockstep_generate_library(${library} "${LOCKSTEP_GENERATED_HEADER_FOLDER}/lockstep/${library}" "${refusal}")
endfunction()

# Any number may come in the place of an enumeration, and must get the library's status.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  add_compile_options(-fno-sanitize=enum)
endif()

# These serve programs that rehearse for any GPU.
set(LOCKSTEP_AS "")

include(beneath.cmake)
foreach(library IN LISTS LOCKSTEP_LIBRARY_NAMES)
  add_subdirectory(${library})
endforeach()
