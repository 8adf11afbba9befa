lockstep_add_test(tool_results SOURCES numbers.cpp results.cpp LIBRARIES lockstep_harness_internals)
target_compile_definitions(tool_results PRIVATE VERSION_1_SAMPLE="${CMAKE_CURRENT_SOURCE_DIR}/version_1.json")
lockstep_add_test(tool_cases DEVICE SOURCES cases.cpp faults.cu LIBRARIES lockstep lockstep_cases)
# These files only drive the harness, so optimising them would cost more time than it saves.
set_source_files_properties(cases.cpp numbers.cpp results.cpp PROPERTIES COMPILE_OPTIONS -O0)

set(tool $<TARGET_FILE:lockstep_tool>)
lockstep_add_script_test(tool_compare compare.sh ARGS ${tool})
lockstep_add_script_test(tool_report report.sh ARGS ${tool})
lockstep_add_script_test(tool_commands commands.sh DEVICE ARGS ${tool} $<BOOL:${LOCKSTEP_PEERS}>)
if(NOT BACKEND STREQUAL "hip")
  lockstep_add_script_test(tool_no_emulator no_emulator.sh ARGS ${tool})
endif()
lockstep_add_script_test(tool_no_device no_device.sh ARGS ${tool} $<TARGET_FILE:with_device>)
