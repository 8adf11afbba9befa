lockstep_add_library_test(nvml SOURCES devices.cpp)
if(TARGET libraries_nvml AND LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  target_compile_definitions(libraries_nvml PRIVATE AGAINST_NVIDIA)
  # NVIDIA's header deprecates functions that programs still call.
  target_compile_options(libraries_nvml PRIVATE -Wno-deprecated-declarations)
endif()
