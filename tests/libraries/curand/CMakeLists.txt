lockstep_add_library_test(curand SOURCES device.cu host.cpp)
if(TARGET libraries_curand AND LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  target_compile_definitions(libraries_curand PRIVATE WITH_NVIDIAS_LIBRARY)
endif()

# --check does not combine with the sanitizers.
if(BACKEND STREQUAL "omp" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  lockstep_add_script_test(libraries_curand_watched watched.sh ARGS $<TARGET_FILE:lockstep_cc>)
endif()
