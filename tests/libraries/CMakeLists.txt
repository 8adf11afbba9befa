# The tests of NVIDIA's libraries. On cuda they run against NVIDIA's own, which is what shows that they ask for the right thing.

# lockstep_add_library_test(<library> SOURCES <files>... [LIBRARIES <targets>...]): a doctest program, and a test that it
# calls every function of the library's table.
function(lockstep_add_library_test library)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  if(NOT TARGET lockstep_${library})
    lockstep_skip_test(libraries_${library} "this build lacks the library")
    return()
  endif()
  lockstep_add_test(libraries_${library} DEVICE SOURCES ${arg_SOURCES} LIBRARIES lockstep_${library} ${arg_LIBRARIES})
  target_include_directories(libraries_${library} PRIVATE "${PROJECT_SOURCE_DIR}/tests/libraries")
  # Most of their time is the compiler's.
  target_compile_options(libraries_${library} PRIVATE -O0)
  set(generated "${LOCKSTEP_GENERATED_HEADER_FOLDER}/lockstep/${library}")
  if(LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
    set(generated "${PROJECT_BINARY_DIR}/libraries/${library}")
    # The compiler refuses a function whose parameters differ between the table and NVIDIA's header.
    lockstep_read_library_table(${library})
    file(CONFIGURE OUTPUT signatures.cpp CONTENT "#include <${header}>\n#include \"${generated}/declarations.h\"\n" @ONLY)
    target_sources(libraries_${library} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/signatures.cpp")
  endif()
  file(SIZE "${generated}/names.txt" size)
  if(size GREATER 0)
    lockstep_add_script_test(libraries_${library}_coverage "${PROJECT_SOURCE_DIR}/tests/libraries/coverage.sh"
                             ARGS "${generated}/names.txt" "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/libraries_${library}.dir")
  endif()
endfunction()

foreach(library IN LISTS LOCKSTEP_LIBRARY_NAMES)
  add_subdirectory(${library})
endforeach()
