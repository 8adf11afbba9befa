lockstep_add_library_test(cusolver SOURCES arguments.cpp factorizations.cpp solver.cpp spectra.cpp)
if(TARGET libraries_cusolver AND LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  target_compile_definitions(libraries_cusolver PRIVATE AGAINST_NVIDIA)
endif()
