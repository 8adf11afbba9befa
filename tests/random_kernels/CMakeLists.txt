# Random kernels must give the same bits on both engines, and on every backend those that an H100 gave.

add_executable(random_kernels expressions.cpp generator.cpp main.cpp)
lockstep_keep_in_own_folder(random_kernels)

if(BACKEND STREQUAL "omp")
  lockstep_add_script_test(random_kernels_engines compare.sh ARGS $<TARGET_FILE:random_kernels> $<TARGET_FILE:lockstep_cc> 1000 20)
endif()

add_custom_command(OUTPUT recorded.cu COMMAND random_kernels 100000 24 > recorded.cu DEPENDS random_kernels)
lockstep_add_test_program(random_kernels_recorded "${CMAKE_CURRENT_BINARY_DIR}/recorded.cu")
target_include_directories(random_kernels_recorded PRIVATE .)
# Random code is full of what compilers warn about.
target_compile_options(random_kernels_recorded PRIVATE --fmad=false -w)
lockstep_add_output_test(random_kernels_recorded TARGET random_kernels_recorded EXPECTED recorded.expected)
