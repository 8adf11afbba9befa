# Installs the tools, the libraries, the headers and the CMake package. The layout is fixed, and the install can move.

include(CMakePackageConfigHelpers)

foreach(library lockstep lockstep_core lockstep_record lockstep_backend ${LOCKSTEP_RUNTIME_TARGET})
  string(REGEX REPLACE "^lockstep_" "" name ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${library} EXPORT LockstepTargets ARCHIVE DESTINATION lib LIBRARY DESTINATION lib)
endforeach()
set_target_properties(lockstep_harness PROPERTIES EXPORT_NAME cases)
install(TARGETS lockstep_harness EXPORT LockstepTargets ARCHIVE DESTINATION lib)
target_include_directories(lockstep_core PUBLIC $<INSTALL_INTERFACE:include>)
target_compile_features(lockstep_core PUBLIC cxx_std_17)
set_target_properties(lockstep_tool lockstep_cc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
_lockstep_keep_runtime_path(lockstep_tool)
install(TARGETS lockstep_tool lockstep_cc RUNTIME DESTINATION bin)
install(FILES "${PROJECT_BINARY_DIR}/package/toolchain.conf" DESTINATION lib/lockstep)
if(TARGET lockstep_forwarder)
  install(TARGETS lockstep_forwarder LIBRARY DESTINATION lib/lockstep)
endif()
if(LOCKSTEP_HAS_CCCL_FOLDER)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/lockstep/cccl" DESTINATION lib/lockstep)
endif()
if(LOCKSTEP_COMPILER_STYLE STREQUAL "clang-hip")
  install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/lockstep/no_cccl" DESTINATION lib/lockstep)
endif()
if(LOCKSTEP_OWN_COMPILER)
  install(TARGETS lockstep_frontend lockstep_modules lockstep_${LOCKSTEP_LOWERING} LIBRARY DESTINATION lib/lockstep)
endif()

install(DIRECTORY core/include/ kernels/include/ tools/lockstep/include/ DESTINATION include)
# Headers with CUDA's names stay below include/lockstep, where nvcc and hipcc never look.
install(DIRECTORY backends/common backends/${LOCKSTEP_BACKEND_FOLDER} DESTINATION include/lockstep/backends
        FILES_MATCHING PATTERN "*.h" PATTERN "*.hpp" PATTERN "*.def" PATTERN "*.inc"
        REGEX "/backends/(common/(places|runtime)|hip/library|openmp/(runtime|fibers|simd))$" EXCLUDE)
install(DIRECTORY "${LOCKSTEP_GENERATED_HEADER_FOLDER}/" DESTINATION include/lockstep/backends/generated
        PATTERN entries.cpp EXCLUDE PATTERN names.txt EXCLUDE)
foreach(library IN LISTS LOCKSTEP_LIBRARY_NAMES)
  if(TARGET lockstep_${library})
    set_target_properties(lockstep_${library} PROPERTIES EXPORT_NAME ${library})
    install(TARGETS lockstep_${library} EXPORT LockstepTargets ARCHIVE DESTINATION lib)
  endif()
  if(NOT LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
    install(DIRECTORY libraries/${library}/include DESTINATION include/lockstep/libraries/${library})
  endif()
endforeach()
if(NOT LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  install(DIRECTORY "${PROJECT_BINARY_DIR}/package/toolkit" DESTINATION lib/lockstep REGEX "/bin/[a-z_]*nvcc[a-z_]*$"
          PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  install(FILES "${PROJECT_BINARY_DIR}/package/guards.ld" DESTINATION lib/lockstep)
endif()

configure_package_config_file(cmake/LockstepConfig.cmake.in package/LockstepConfig.cmake
                              INSTALL_DESTINATION lib/cmake/Lockstep)
write_basic_package_version_file(package/LockstepConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT LockstepTargets NAMESPACE lockstep:: DESTINATION lib/cmake/Lockstep)
install(FILES "${PROJECT_BINARY_DIR}/package/LockstepConfig.cmake"
              "${PROJECT_BINARY_DIR}/package/LockstepConfigVersion.cmake" cmake/functions.cmake
        DESTINATION lib/cmake/Lockstep)
