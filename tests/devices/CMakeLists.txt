# Several devices. The examples run on whatever a GPU backend has; the rest needs LOCKSTEP_DEVICES.

lockstep_add_script_test(example_device_loop example.sh DEVICE ARGS $<TARGET_FILE:example_device_loop> ${BACKEND}
                         "ring = 449 976 768 804 572 ... 107 (10007 of 10007 correct)")
if(TARGET example_thread_per_device)
  lockstep_add_script_test(example_thread_per_device example.sh DEVICE ARGS $<TARGET_FILE:example_thread_per_device>
                           ${BACKEND} "totals = 10001 20001 0 0 20001 ... 20000 (10 of 10 correct)")
else()
  lockstep_skip_test(example_thread_per_device "CMake cannot link OpenMP in a .cu file here")
endif()

if(NOT BACKEND STREQUAL "omp")
  return()
endif()

lockstep_add_test(devices_runtime SOURCES graphs.cu library.cpp runtime.cu symbols.cu LIBRARIES lockstep)
lockstep_add_test(devices_on_fibers SOURCES symbols.cu)
target_compile_options(devices_on_fibers PRIVATE --engine=fibers)
# With one worker, kernels that wait for each other need the spare threads.
set_tests_properties(devices_runtime PROPERTIES ENVIRONMENT "LOCKSTEP_DEVICES=3;OMP_NUM_THREADS=1")
set_tests_properties(devices_on_fibers PROPERTIES ENVIRONMENT LOCKSTEP_DEVICES=3)
lockstep_add_script_test(devices_environment environment.sh ARGS $<TARGET_FILE:lockstep_tool>)
