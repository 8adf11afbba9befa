lockstep_add_library_test(cufft SOURCES case.cpp plans.cpp transforms.cpp)
if(TARGET libraries_cufft AND LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  target_compile_definitions(libraries_cufft PRIVATE AGAINST_NVIDIA)
endif()
