# --check: planted bugs beside their correct twins, and the flag as a user meets it.

if(NOT BACKEND STREQUAL "omp")
  return()
endif()
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  lockstep_skip_test(check "--check does not combine with the sanitizers")
  return()
endif()

# So that the CMake option is what is tested.
set(LOCKSTEP_CHECK ON)
lockstep_add_test_program(planted addresses.cu block_races.cu divergence.cu grid_races.cu host.cu main.cu
                          peers.cu subtle.cu uninitialised.cu)
lockstep_add_script_test(check_planted planted.sh ARGS $<TARGET_FILE:planted>)
lockstep_add_script_test(check_driver driver.sh ARGS $<TARGET_FILE:lockstep_cc>)
