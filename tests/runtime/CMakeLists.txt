# What the CPU runtime must do beyond the recorded cases: threads, load and the process's life.

if(NOT BACKEND STREQUAL "omp")
  return()
endif()

include(../hip/every_name.cmake)
lockstep_write_every_name("${CMAKE_CURRENT_BINARY_DIR}/every_name.inc")

lockstep_add_test(runtime_concurrency SOURCES concurrency.cu managed.cu memory_limit.cpp names.cu
                  territory.cpp)
target_include_directories(runtime_concurrency PRIVATE "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")

lockstep_add_test_program(scenarios scenarios.cu sharing.cu)
# Fibers are what needs stacks, mappings and thread-local memory.
target_compile_options(scenarios PRIVATE --engine=fibers)
lockstep_add_script_test(runtime_process process.sh ARGS $<TARGET_FILE:scenarios>)
lockstep_add_script_test(runtime_load load.sh ARGS $<TARGET_FILE:scenarios>)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  # A sanitizer's own memory and mappings would be counted, and two billion blocks would take minutes.
  set_tests_properties(runtime_load PROPERTIES ENVIRONMENT LOCKSTEP_TEST_SANITIZED=1)
endif()

# Their hosts in C and Python, and CMake's own link, would lack the sanitizers.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  lockstep_skip_test(runtime_libraries "it needs a build without sanitizers")
else()
  lockstep_add_script_test(runtime_libraries libraries.sh ARGS $<TARGET_FILE:lockstep_cc>)
  lockstep_add_script_test(runtime_moved_install moved_install.sh
                           ARGS "${PROJECT_BINARY_DIR}/tests/driver/moved install" "${CMAKE_COMMAND}" "${CMAKE_CXX_COMPILER}")
  set_tests_properties(runtime_moved_install PROPERTIES FIXTURES_REQUIRED install)
  lockstep_add_script_test(runtime_address_sanitizer address_sanitizer.sh ARGS $<TARGET_FILE:lockstep_cc>)
endif()
