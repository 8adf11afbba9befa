lockstep_add_library_test(cublasLt SOURCES algorithms.cpp matmul.cpp ../cublas/operands.cpp LIBRARIES lockstep_cublas)
if(TARGET libraries_cublasLt AND LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  target_compile_definitions(libraries_cublasLt PRIVATE LOCKSTEP_NVIDIA_LIBRARY)
endif()
