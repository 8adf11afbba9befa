# The tests of NVIDIA's libraries. On cuda they run against NVIDIA's own, which is what shows that they ask for the right thing.

# The tests pass numbers that are no value of an enumeration.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  add_compile_options(-fno-sanitize=enum)
endif()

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

# The five libraries of math_libraries.cu together. Its .expected file and its recording are an H100's.
set(five cublas cufft curand cusolver cusparse)
list(TRANSFORM five PREPEND lockstep_)
set(lacking "")
foreach(library IN LISTS five)
  if(NOT TARGET ${library})
    list(APPEND lacking ${library})
  endif()
endforeach()
if(lacking)
  lockstep_skip_test(libraries_together "this build lacks one of them")
  lockstep_skip_test(libraries_captured "this build lacks one of them")
else()
  lockstep_add_test(libraries_captured DEVICE SOURCES captured.cpp LIBRARIES ${five})
  lockstep_add_test_program(math_libraries math_libraries.cu)
  target_compile_options(math_libraries PRIVATE --record)
  target_link_libraries(math_libraries PRIVATE ${five} lockstep::record)
  lockstep_add_output_test(libraries_together TARGET math_libraries EXPECTED math_libraries.expected)
  lockstep_add_script_test(libraries_recorded recorded.sh DEVICE ARGS $<TARGET_FILE:lockstep_tool> $<TARGET_FILE:math_libraries>)
endif()

if(BACKEND STREQUAL "omp" AND NOT lacking AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  lockstep_add_script_test(libraries_checked checked.sh ARGS $<TARGET_FILE:lockstep_cc>)
  lockstep_add_script_test(libraries_installed installed.sh ARGS "${PROJECT_BINARY_DIR}/tests/driver/moved install" "${CMAKE_COMMAND}")
  set_tests_properties(libraries_installed PROPERTIES FIXTURES_REQUIRED install)
endif()
if(NOT LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc" AND TARGET lockstep_cublas)
  lockstep_skip_test(libraries_missing "this build has cuBLAS")
elseif(NOT LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  lockstep_add_script_test(libraries_missing missing.sh ARGS $<TARGET_FILE:lockstep_cc>)
endif()
