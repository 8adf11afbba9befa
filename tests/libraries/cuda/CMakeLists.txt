if(LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc" AND CUDAToolkit_VERSION VERSION_LESS 13)
  lockstep_skip_test(libraries_cuda "it uses the forms of CUDA 13")
  return()
endif()

lockstep_add_library_test(cuda SOURCES arrays.cpp contexts.cpp graphs.cpp memory.cpp modules.cpp old_names.cpp streams.cu
                                       virtual_memory.cpp)
if(NOT TARGET libraries_cuda)
  return()
endif()

if(LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  # NVIDIA's header deprecates functions that programs still call. With the second macro it declares every version.
  target_compile_definitions(libraries_cuda PRIVATE CUDA_ENABLE_DEPRECATED)
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/signatures.cpp" PROPERTIES
                              COMPILE_DEFINITIONS "LOCKSTEP_WITHOUT_CUDA_ALIASES;__CUDA_API_VERSION_INTERNAL")
  add_test(NAME libraries_cuda_header COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/header.py" "${CMAKE_CXX_COMPILER}"
                                              "${PROJECT_SOURCE_DIR}/libraries/cuda" "${LOCKSTEP_cuda_INCLUDE_DIR}")
elseif(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  lockstep_skip_test(libraries_cuda_linking "the checker and the sanitizers exclude each other")
  lockstep_skip_test(libraries_cuda_named "Python does not carry the sanitizers")
else()
  lockstep_add_script_test(libraries_cuda_linking linking.sh DEVICE ARGS $<TARGET_FILE:lockstep_cc> ${BACKEND})
  lockstep_add_script_test(libraries_cuda_named named.sh DEVICE ARGS $<TARGET_FILE_DIR:lockstep_named_cuda>)
endif()
