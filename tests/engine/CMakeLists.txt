# How the CPU runs a block's threads. On hip, threads that wait for each other must make progress too.

if(BACKEND STREQUAL "hip" AND LOCKSTEP_OWN_COMPILER)
  lockstep_add_test(engine_waiting_threads_amdgpu DEVICE SOURCES waiting_threads.cu waiting_warps.cu)
endif()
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
  lockstep_add_test(engine_waiting_threads_${engine} SOURCES waiting_threads.cu waiting_warps.cu)
  target_compile_options(engine_waiting_threads_${engine} PRIVATE --engine=${engine})
  lockstep_add_test_program(faults_${engine} faults.cu)
  target_link_libraries(faults_${engine} PRIVATE lockstep)
  target_compile_options(faults_${engine} PRIVATE -UNDEBUG --engine=${engine})
  lockstep_add_script_test(engine_faults_${engine} faults.sh ARGS $<TARGET_FILE:faults_${engine}> ${engine})

  lockstep_add_test(engine_waiting_blocks_${engine} SOURCES waiting_blocks.cu)
  target_compile_options(engine_waiting_blocks_${engine} PRIVATE --engine=${engine})
  set_tests_properties(engine_waiting_blocks_${engine} PROPERTIES ENVIRONMENT OMP_NUM_THREADS=16)

  lockstep_add_test_program(host_pointers_${engine} host_pointers.cu)
  target_compile_options(host_pointers_${engine} PRIVATE --engine=${engine})
  target_include_directories(host_pointers_${engine} PRIVATE "${PROJECT_SOURCE_DIR}")
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
    lockstep_skip_test(engine_host_pointers_${engine} "a sanitizer keeps device memory among that of the host")
  else()
    lockstep_add_script_test(engine_host_pointers_${engine} host_pointers.sh ARGS $<TARGET_FILE:host_pointers_${engine}>)
  endif()
endforeach()
