# Kernels that a program loads while it runs.

if(NOT BACKEND STREQUAL "cuda" AND NOT LOCKSTEP_OWN_COMPILER)
  lockstep_skip_test(modules "they need a Lockstep that was built with LLVM")
  return()
endif()

lockstep_add_test(modules_libraries DEVICE SOURCES libraries.cu)
target_compile_options(modules_libraries PRIVATE -O0)
target_link_libraries(modules_libraries PRIVATE ${CMAKE_DL_LIBS})

# The rest is about Lockstep's own images.
if(NOT LOCKSTEP_OWN_COMPILER)
  return()
endif()
lockstep_add_test_program(modules_loader loader.cpp)
set(programs $<TARGET_FILE:lockstep_cc> $<TARGET_FILE:modules_loader>)
lockstep_add_script_test(modules_images images.sh DEVICE ARGS ${programs})
find_program(LOCKSTEP_NVIDIA_NVCC nvcc PATHS /usr/local/cuda/bin)
lockstep_add_script_test(modules_from_nvcc from_nvcc.sh DEVICE ARGS ${programs} "${LOCKSTEP_NVIDIA_NVCC}")
if(BACKEND STREQUAL "omp")
  lockstep_add_script_test(modules_cache cache.sh DEVICE ARGS ${programs})
endif()
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  lockstep_skip_test(modules_installed "its programs need a Lockstep without sanitizers")
else()
  lockstep_add_script_test(modules_installed installed.sh DEVICE
                           ARGS "${PROJECT_BINARY_DIR}/tests/driver/moved install" "${CMAKE_COMMAND}" ${BACKEND})
  set_tests_properties(modules_installed PROPERTIES FIXTURES_REQUIRED install)
endif()
