add_executable(lockstep_cc
  answer.cpp
  build.cpp
  build_nvcc.cpp
  cache.cpp
  cccl.cpp
  compile_amdgpu.cpp
  compile_hip.cpp
  compile_host.cpp
  compile_nvcc.cpp
  compile_ptx.cpp
  fat_binaries.cpp
  flags_macro.cpp
  host_compiler.cpp
  images.cpp
  instrument.cpp
  kernel_options.cpp
  link.cpp
  main.cpp
  not_offered.cpp
  nvcc_flags.cpp
  options.cpp
  options_files.cpp
  overlay.cpp
  rehearsal.cpp
  runtime_options.cpp
  runtime_source.cpp
  sides.cpp
  spelling.cpp
  stand_in.cpp
  system.cpp
  toolchain.cpp
  wrap.cpp)
target_link_libraries(lockstep_cc PRIVATE lockstep_dialect -pthread -ldl)
set_target_properties(lockstep_cc PROPERTIES OUTPUT_NAME lockstep-cc)
# Every kernel waits for these, and most of their build is reading the standard headers.
if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
  set_target_properties(lockstep_cc PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()

set_property(GLOBAL PROPERTY LOCKSTEP_DRIVER "${PROJECT_BINARY_DIR}/bin/lockstep-cc")
set_property(GLOBAL PROPERTY LOCKSTEP_TOOLCHAIN_FILE "${PROJECT_BINARY_DIR}/lib/lockstep/toolchain.conf")
