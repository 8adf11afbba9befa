lockstep_add_library_test(cublas SOURCES level1.cpp)
