# The emulator's own tests.

if(NOT TARGET lockstep_comgr)
  return()
endif()

include(machine.cmake OPTIONAL)

if(NOT CMAKE_HIP_ARCHITECTURES MATCHES "gfx90a")
  lockstep_skip_test(emulator_runtime "the emulator needs a build for gfx90a")
  return()
endif()

# These run emulated even where there is a GPU.
set(emulator $<TARGET_FILE:lockstep_emulator>)
lockstep_add_test_program(emulator_runtime memory.cu progress.cu streams.cu)
target_link_libraries(emulator_runtime PRIVATE lockstep_test_main)
lockstep_register_test(emulator_runtime FALSE env LD_PRELOAD=${emulator} LOCKSTEP_DEVICES=3 $<TARGET_FILE:emulator_runtime>)

lockstep_add_test_program(emulator_scenarios scenarios.cu)
lockstep_add_script_test(emulator_scenarios scenarios.sh ARGS $<TARGET_FILE:emulator_scenarios> ${emulator})
add_dependencies(emulator_runtime lockstep_emulator)
add_dependencies(emulator_scenarios lockstep_emulator)

lockstep_add_script_test(emulator_imports imports.sh ARGS "${LOCKSTEP_HIP_LIBRARY}" ${emulator})
lockstep_add_script_test(emulator_command command.sh ARGS $<TARGET_FILE:lockstep_tool> $<TARGET_FILE:emulator_scenarios>)

find_program(LOCKSTEP_HIPCC hipcc DOC "For the test of a program that Lockstep did not build")
if(LOCKSTEP_HIPCC)
  lockstep_add_script_test(emulator_hipcc hipcc.sh ARGS "${LOCKSTEP_HIPCC}" ${emulator})
else()
  lockstep_skip_test(emulator_hipcc "it needs hipcc")
endif()
