# --record, and `compare` on what it writes.

lockstep_add_test_program(ten_kernels ten_kernels.cu)
target_compile_options(ten_kernels PRIVATE --record --fmad=false)
target_link_libraries(ten_kernels PRIVATE lockstep::record)
lockstep_add_script_test(record_runs runs.sh DEVICE ARGS $<TARGET_FILE:lockstep_tool> $<TARGET_FILE:ten_kernels>)
lockstep_add_script_test(record_files files.sh ARGS $<TARGET_FILE:lockstep_tool>)

add_executable(record_unwritten unwritten.cpp)
target_compile_options(record_unwritten PRIVATE -O0)
target_link_libraries(record_unwritten PRIVATE lockstep::record)
lockstep_keep_in_own_folder(record_unwritten)
add_test(NAME record_unwritten COMMAND record_unwritten)
set_tests_properties(record_unwritten PROPERTIES ENVIRONMENT LOCKSTEP_RECORD=unwritten.json
                                                 FAIL_REGULAR_EXPRESSION "old contents")

set(parts parts.cpp ../../tools/record/layout.cpp ../../tools/record/signature.cpp)
lockstep_add_test(record_parts SOURCES ${parts} LIBRARIES lockstep_harness_internals)
set_source_files_properties(${parts} PROPERTIES COMPILE_OPTIONS -O0)
