# How the CPU runs a block's threads.

if(NOT BACKEND STREQUAL "omp")
  return()
endif()

lockstep_add_test(engine_wavefronts SOURCES wavefronts.cu)
target_include_directories(engine_wavefronts PRIVATE "${PROJECT_SOURCE_DIR}")

# The H100's recording must also come from two warps in each 64-lane wavefront, as on an AMD GPU.
lockstep_add_test_program(warp_ops_on_64_lanes ../cases/warp_ops.cu)
target_compile_options(warp_ops_on_64_lanes PRIVATE --as=mi250x)
lockstep_add_output_test(engine_warp_ops_on_64_lanes TARGET warp_ops_on_64_lanes EXPECTED ../cases/warp_ops.expected)

foreach(engine simd fibers)
  lockstep_add_test_program(faults_${engine} faults.cu)
  target_link_libraries(faults_${engine} PRIVATE lockstep)
  target_compile_options(faults_${engine} PRIVATE -UNDEBUG --engine=${engine})
  lockstep_add_script_test(engine_faults_${engine} faults.sh ARGS $<TARGET_FILE:faults_${engine}> ${engine})
endforeach()
