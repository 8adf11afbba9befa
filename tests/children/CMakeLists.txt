# Kernels that launch kernels. An H100 or an H200 printed the lines of each .expected file, except beyond_h100.expected.

if(NOT BACKEND STREQUAL "cuda" AND NOT LOCKSTEP_OWN_COMPILER)
  lockstep_skip_test(children "they need a Lockstep that was built with LLVM")
  return()
endif()

# lockstep-cc builds the program from the other arguments, since only it links device code. That needs no device.
function(lockstep_add_family_test name expected)
  set(program "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  lockstep_register_test(children_build_${name} FALSE $<TARGET_FILE:lockstep_cc> -rdc=true -std=c++17 ${ARGN}
                         -lcudadevrt -o "${program}")
  lockstep_add_script_test(children_${name} "${LOCKSTEP_TEST_SUPPORT}/expect_output.sh" DEVICE
                           ARGS cat "${CMAKE_CURRENT_SOURCE_DIR}/${expected}.expected" "${program}")
  set_tests_properties(children_build_${name} PROPERTIES FIXTURES_SETUP children_${name}
                       WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(children_${name} PROPERTIES FIXTURES_REQUIRED children_${name})
endfunction()

lockstep_add_family_test(case ../cases/child_launches ../cases/child_launches.cu)
lockstep_add_family_test(orderings orderings orderings.cu)
lockstep_add_family_test(forms forms forms.cu elsewhere.cu)
lockstep_add_family_test(calls calls calls.cu)
if(BACKEND STREQUAL "hip")
  lockstep_skip_test(children_fault "ROCm aborts the process when a kernel traps")
else()
  lockstep_add_family_test(fault fault fault.cu)
endif()

if(BACKEND STREQUAL "omp")
  lockstep_add_family_test(orderings_on_fibers orderings orderings.cu --engine=fibers --as=mi250x)
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
    lockstep_skip_test(children_forms_checked "--check needs a Lockstep without sanitizers")
  else()
    lockstep_add_family_test(forms_checked forms forms.cu elsewhere.cu --check)
  endif()
endif()

if(NOT BACKEND STREQUAL "cuda")
  lockstep_add_family_test(beyond_h100 beyond_h100 beyond_h100.cu)
  lockstep_add_script_test(children_refusals refusals.sh ARGS $<TARGET_FILE:lockstep_cc>)
  lockstep_add_script_test(children_module module.sh DEVICE
                           ARGS $<TARGET_FILE:lockstep_cc> $<TARGET_FILE:modules_loader>)
endif()
