# The way in: the module file and, on hip and omp, the toolkit's nvidia-smi and the guards against mixed links.
# cmake/toolkit.cmake lays out the rest of the toolkit's folder.

# On cuda the toolkit is NVIDIA's own.
set(toolkit_variables "")
if(NOT LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  set(toolkit_variables [[
prepend-path PATH $prefix/lib/lockstep/toolkit/bin
setenv CUDA_HOME $prefix/lib/lockstep/toolkit
setenv CUDA_PATH $prefix/lib/lockstep/toolkit
setenv CUDA_ROOT $prefix/lib/lockstep/toolkit
setenv CUDAToolkit_ROOT $prefix/lib/lockstep/toolkit
setenv CUDACXX $prefix/lib/lockstep/toolkit/bin/nvcc
prepend-path CMAKE_PREFIX_PATH $prefix/lib/lockstep/toolkit
prepend-path C_INCLUDE_PATH $prefix/lib/lockstep/toolkit/include
prepend-path CPLUS_INCLUDE_PATH $prefix/lib/lockstep/toolkit/include
prepend-path LIBRARY_PATH $prefix/lib/lockstep/toolkit/lib]])
endif()
set(modules share/modulefiles/lockstep)
configure_file(modulefile.in "${PROJECT_BINARY_DIR}/${modules}/${BACKEND}" @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/${modules}/${BACKEND}" DESTINATION ${modules})

if(LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  return()
endif()

set(programs lib/lockstep/toolkit/bin)
add_executable(lockstep_smi smi.cpp smi_fields.cpp)
target_link_libraries(lockstep_smi PRIVATE lockstep_nvml)
target_compile_definitions(lockstep_smi PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
set_target_properties(lockstep_smi PROPERTIES OUTPUT_NAME nvidia-smi INSTALL_RPATH "$ORIGIN/../../.."
                      INSTALL_RPATH_USE_LINK_PATH ON RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/${programs}>")
install(TARGETS lockstep_smi RUNTIME DESTINATION ${programs})
add_dependencies(lockstep_tool lockstep_smi)

# Each file is a member of its own, which a link takes only if it has to.
add_library(lockstep_guards STATIC guards/nvidia_headers.cpp guards/nvidia_objects.cpp guards/own_driver.cpp
                                   guards/own_runtime.cpp)
target_include_directories(lockstep_guards PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(lockstep_guards PRIVATE -fno-lto -fno-sanitize=all)
set_target_properties(lockstep_guards PROPERTIES UNITY_BUILD OFF)
install(TARGETS lockstep_guards ARCHIVE DESTINATION lib)
add_dependencies(lockstep_core lockstep_guards)
