# The C header, and the examples in other languages and models. Scripts build those as their first lines say.
set(examples "${PROJECT_SOURCE_DIR}/examples")

lockstep_add_test(languages_c_header DEVICE SOURCES operations.cpp statuses.cpp LIBRARIES lockstep_c lockstep)
target_compile_options(languages_c_header PRIVATE -O0)

lockstep_add_test_program(languages_digest digest.cpp)
target_link_libraries(languages_digest PRIVATE lockstep)
lockstep_add_output_test(languages_digest_cpp TARGET languages_digest EXPECTED "${examples}/languages/digest.expected")

# lockstep_add_language_test(<name> <script> <arguments>...)
function(lockstep_add_language_test name script)
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
    lockstep_skip_test(languages_${name} "these programs need a Lockstep without sanitizers")
  else()
    lockstep_add_script_test(languages_${name} ${script} DEVICE ARGS ${ARGN})
  endif()
endfunction()

foreach(language c fortran python)
  lockstep_add_language_test(digest_${language} digest.sh "${PROJECT_BINARY_DIR}" ${language})
endforeach()
foreach(model cuda opencl sycl openacc openmp)
  lockstep_add_language_test(${model} model.sh "${PROJECT_BINARY_DIR}" ${model} ${BACKEND})
endforeach()

lockstep_add_language_test(installed installed.sh "${PROJECT_BINARY_DIR}/tests/driver/moved install" "${CMAKE_COMMAND}")
set_tests_properties(languages_installed PROPERTIES FIXTURES_REQUIRED install)
