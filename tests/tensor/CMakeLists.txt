# Tensor cores and their formats. Each .expected file is what its program printed on an H100, built with
# `nvcc -O2 -arch=sm_90`.

lockstep_add_test_program(tensor_fp8 fp8.cu)
lockstep_add_output_test(tensor_fp8 TARGET tensor_fp8 EXPECTED fp8.expected)
