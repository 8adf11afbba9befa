lockstep_add_library_test(cublasLt SOURCES matmul.cpp ../cublas/operands.cpp LIBRARIES lockstep_cublas)
