# Each .expected file is what its program printed on an H100 or an H200, built with `nvcc -O2 -arch=sm_90`.

if(BACKEND STREQUAL "cuda")
  lockstep_skip_test(ptx "on this backend nvcc reads the PTX")
  return()
elseif(NOT LOCKSTEP_OWN_COMPILER)
  lockstep_skip_test(ptx "ROCm's compiler does not read PTX")
  return()
endif()

function(add_recorded_test name variant)
  lockstep_add_test_program(ptx_${name}_${variant} ${name}.cu)
  target_compile_options(ptx_${name}_${variant} PRIVATE ${ARGN})
  lockstep_add_output_test(ptx_${name}_${variant} TARGET ptx_${name}_${variant} EXPECTED ${name}.expected)
endfunction()

foreach(engine IN LISTS LOCKSTEP_TEST_ENGINES)
  foreach(name approximate conversions integers memory reals syntax threads video waiting)
    add_recorded_test(${name} ${engine} ${LOCKSTEP_FLAGS_FOR_${engine}})
  endforeach()
endforeach()

lockstep_add_test(ptx_lanes DEVICE SOURCES lanes.cu)

lockstep_add_test_program(ptx_module module.cu)
lockstep_add_output_test(ptx_module TARGET ptx_module EXPECTED module.expected ARGS "${CMAKE_CURRENT_SOURCE_DIR}")
lockstep_add_script_test(ptx_linked linked.sh DEVICE ARGS $<TARGET_FILE:lockstep_cc> $<TARGET_FILE:ptx_module>)
find_program(LOCKSTEP_NVIDIA_NVCC nvcc PATHS /usr/local/cuda/bin)
lockstep_add_test_program(ptx_compiled compiled.cu)
lockstep_add_script_test(ptx_compiled compiled.sh DEVICE ARGS "${LOCKSTEP_NVIDIA_NVCC}" $<TARGET_FILE:ptx_compiled>)
set_tests_properties(ptx_module ptx_linked ptx_compiled PROPERTIES
                     ENVIRONMENT "CUDA_CACHE_PATH=${PROJECT_BINARY_DIR}/tests/cache")

if(BACKEND STREQUAL "hip")
  lockstep_skip_test(ptx_trap "ROCm ends the process when a kernel traps")
  return()
endif()

foreach(engine simd fibers)
  add_recorded_test(trap ${engine} --engine=${engine})
  lockstep_add_output_test(ptx_brkpt_${engine} TARGET ptx_trap_${engine} EXPECTED brkpt.expected ARGS brkpt)
endforeach()
add_recorded_test(threads rehearsed --as=mi250x)

lockstep_add_script_test(ptx_errors errors.sh ARGS $<TARGET_FILE:lockstep_cc>)
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  lockstep_add_script_test(ptx_checked checked.sh ARGS $<TARGET_FILE:lockstep_cc>)
endif()

if(LOCKSTEP_LLVM_LIBRARY)
  add_executable(ptx_coverage coverage.cpp)
  target_link_libraries(ptx_coverage PRIVATE lockstep_ptx "${LOCKSTEP_LLVM_LIBRARY}")
  lockstep_keep_in_own_folder(ptx_coverage)
  file(GLOB recordings CONFIGURE_DEPENDS *.expected *.ptx ../tensor/*.expected)
  lockstep_register_test(ptx_coverage FALSE $<TARGET_FILE:ptx_coverage> ${recordings})

  add_executable(ptx_read read.cpp)
  target_link_libraries(ptx_read PRIVATE lockstep_shared_passes "${LOCKSTEP_LLVM_LIBRARY}")
  lockstep_keep_in_own_folder(ptx_read)
  lockstep_add_script_test(ptx_malformed malformed.sh ARGS $<TARGET_FILE:lockstep_cc> $<TARGET_FILE:ptx_read>)
else()
  lockstep_skip_test(ptx_coverage "this LLVM has no shared library")
  lockstep_skip_test(ptx_malformed "this LLVM has no shared library")
endif()
