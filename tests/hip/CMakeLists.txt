# The hip backend's own tests.

if(NOT BACKEND STREQUAL "hip")
  return()
endif()

include(every_name.cmake)
lockstep_write_every_name("${CMAKE_CURRENT_BINARY_DIR}/every_name.inc")
lockstep_add_test(hip_names SOURCES names.cpp)
target_include_directories(hip_names PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
if(LOCKSTEP_HIP_PLATFORM STREQUAL "amd")
  lockstep_add_test(hip_mapping DEVICE SOURCES mapping.cu)
  if(TARGET lockstep_emulator)
    lockstep_add_test_program(hip_devices several_devices.cu)
    target_link_libraries(hip_devices PRIVATE lockstep_test_main)
    add_dependencies(hip_devices lockstep_emulator)
    lockstep_register_test(hip_devices FALSE env LOCKSTEP_DEVICES=3 LD_PRELOAD=$<TARGET_FILE:lockstep_emulator>
                           $<TARGET_FILE:hip_devices>)
  else()
    lockstep_skip_test(hip_devices "it needs the emulator")
  endif()
  lockstep_add_script_test(hip_from_c from_c.sh DEVICE ARGS $<TARGET_FILE:lockstep_cc>)
  lockstep_add_script_test(hip_report report.sh DEVICE ARGS "${PROJECT_BINARY_DIR}")
  # For a build of this folder alone.
  add_custom_target(hip_script_needs ALL)
  add_dependencies(hip_script_needs lockstep_tool case_runtime_last_error)
  list(GET CMAKE_HIP_ARCHITECTURES 0 architecture)
  lockstep_add_script_test(hip_assembly assembly.sh ARGS $<TARGET_FILE:lockstep_cc> ${architecture})
  lockstep_add_script_test(hip_configure configure.sh ARGS "${CMAKE_COMMAND}" "${PROJECT_SOURCE_DIR}"
                           "${LOCKSTEP_HIP_INCLUDE_DIR}" "${LOCKSTEP_DEVICE_COMPILER}" "${LOCKSTEP_HIP_LIBRARY}"
                           "${LOCKSTEP_HIP_DEVICE_LIBRARY_DIR}")
  if(CMAKE_HIP_ARCHITECTURES MATCHES "gfx90a" AND NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
    lockstep_add_test(hip_resources SOURCES code_objects.cpp resources.cu LIBRARIES lockstep lockstep::json)
    target_include_directories(hip_resources PRIVATE "${PROJECT_SOURCE_DIR}/kernels")
    target_compile_definitions(hip_resources PRIVATE LIBRARY_FILE="$<TARGET_FILE:lockstep>")
  else()
    lockstep_skip_test(hip_resources "it needs an optimised build for gfx90a")
  endif()
endif()
