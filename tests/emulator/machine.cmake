# The tests of the instruction set. They are HIP source, and run emulated even where there is a GPU.

if(NOT CMAKE_HIP_ARCHITECTURES MATCHES "gfx90a")
  lockstep_skip_test(emulator_math "the emulator needs a build for gfx90a")
  return()
endif()

function(add_emulated_test name)
  lockstep_add_test_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE lockstep_test_main)
  add_dependencies(${name} lockstep_emulator)
  lockstep_register_test(${name} FALSE env LD_PRELOAD=$<TARGET_FILE:lockstep_emulator> $<TARGET_FILE:${name}>)
endfunction()

add_emulated_test(emulator_math math.hip)

if(NOT CMAKE_HIP_ARCHITECTURES MATCHES "^gfx90a[^;]*$")
  lockstep_skip_test(emulator_instructions "its assembly needs a build for gfx90a alone")
  lockstep_skip_test(emulator_faults "its assembly needs a build for gfx90a alone")
  return()
endif()

add_emulated_test(emulator_instructions instructions.hip instructions_lanes.hip instructions_matrix.hip
                  instructions_memory.hip)

lockstep_add_test_program(emulator_faults faults.hip)
add_dependencies(emulator_faults lockstep_emulator)
lockstep_add_script_test(emulator_faults faults.sh ARGS $<TARGET_FILE:emulator_faults> $<TARGET_FILE:lockstep_emulator>)
