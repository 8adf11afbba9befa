# Tensor cores and their formats. Each .expected file is what its program printed on an H100, built with
# `nvcc -O2 -arch=sm_90`.

function(add_recording name program)
  lockstep_add_test_program(${name} ${program}.cu)
  target_compile_options(${name} PRIVATE ${ARGN})
  lockstep_add_output_test(${name} TARGET ${name} EXPECTED ${program}.expected)
endfunction()

add_recording(tensor_fp8 fp8)

if(BACKEND STREQUAL "hip" AND NOT LOCKSTEP_OWN_COMPILER)
  lockstep_skip_test(tensor_cores "ROCm's compiler offers neither WMMA nor inline PTX")
elseif(BACKEND STREQUAL "hip")
  foreach(program mma moves wmma)
    add_recording(tensor_${program} ${program})
  endforeach()
  lockstep_add_test(tensor_products DEVICE SOURCES products.cu)
elseif(BACKEND STREQUAL "cuda")
  # The other two need an H100, and are mostly PTX that nvcc only passes on.
  add_recording(tensor_wmma wmma)
else()
  foreach(program mma moves wmma)
    add_recording(tensor_${program} ${program} --engine=simd)
  endforeach()
  # The engines share their routines, so fibers also serve for the other instruction sets.
  set(baseline "")
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    set(baseline -march=x86-64)
  endif()
  add_recording(tensor_mma_on_fibers mma --engine=fibers ${baseline})
  lockstep_add_test(tensor_products DEVICE SOURCES products.cu)
  target_compile_options(tensor_products PRIVATE --engine=simd)

  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
    lockstep_skip_test(tensor_checked "--check does not combine with the sanitizers")
    return()
  endif()
  add_recording(tensor_moves_checked moves --check)
  lockstep_add_test(tensor_products_checked DEVICE SOURCES products.cu)
  target_compile_options(tensor_products_checked PRIVATE --check)
  lockstep_add_script_test(tensor_driver driver.sh ARGS $<TARGET_FILE:lockstep_cc>)
endif()
