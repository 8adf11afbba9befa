lockstep_add_library_test(cublas SOURCES operands.cpp arguments.cpp vectors.cpp matrices.cpp)
