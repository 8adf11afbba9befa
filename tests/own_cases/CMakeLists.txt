# Programs with cases of their own. tests/driver builds such programs from an install.

add_executable(own_cases_mistaken mistaken.cpp)
target_link_libraries(own_cases_mistaken PRIVATE lockstep::cases)
target_compile_options(own_cases_mistaken PRIVATE -O0)
lockstep_keep_in_own_folder(own_cases_mistaken)

set(mistaken $<TARGET_FILE:own_cases_mistaken>)
lockstep_add_script_test(own_cases_lists lists.sh ARGS ${mistaken} $<TARGET_FILE:lockstep_harness>)
lockstep_add_script_test(own_cases_definitions definitions.sh DEVICE ARGS ${mistaken})
lockstep_add_test_program(own_cases_trap trap.cu)
target_link_libraries(own_cases_trap PRIVATE lockstep::cases)
target_compile_options(own_cases_trap PRIVATE -O0)
if(BACKEND STREQUAL "hip" AND LOCKSTEP_HIP_PLATFORM STREQUAL "amd")
  lockstep_skip_test(own_cases_trapped "ROCm aborts the process when a kernel traps")
else()
  lockstep_add_script_test(own_cases_trapped trap.sh DEVICE ARGS $<TARGET_FILE:own_cases_trap>)
endif()
lockstep_add_script_test(own_cases_example example.sh DEVICE
                         ARGS $<TARGET_FILE:example_my_cases> $<TARGET_FILE:lockstep_tool>)
