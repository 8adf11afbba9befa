add_subdirectory(dialect)
add_subdirectory(driver)
if(LOCKSTEP_COMPILER_STYLE STREQUAL "host")
  # clang's plugins link no LLVM, and have no sanitizer's runtime: all they have is the compiler that loads them.
  add_library(lockstep_plugin_options INTERFACE)
  target_include_directories(lockstep_plugin_options INTERFACE "${PROJECT_SOURCE_DIR}")
  target_include_directories(lockstep_plugin_options SYSTEM INTERFACE "${LOCKSTEP_LLVM_INCLUDE_DIR}")
  target_compile_options(lockstep_plugin_options INTERFACE -fno-rtti -fno-exceptions -fno-sanitize=all -fvisibility=hidden
                                                           -fvisibility-inlines-hidden)
  target_link_options(lockstep_plugin_options INTERFACE -fno-sanitize=all)
  add_subdirectory(frontend)
  add_subdirectory(ptx)
  add_subdirectory(cpu)
endif()
