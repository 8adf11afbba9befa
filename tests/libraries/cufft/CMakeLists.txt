lockstep_add_library_test(cufft SOURCES case.cpp transforms.cpp plans.cpp)
