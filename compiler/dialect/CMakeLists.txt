add_library(lockstep_dialect STATIC dialect.cpp edits.cpp launches.cpp lexer.cpp qualifiers.cpp repairs.cpp tokens.cpp)
target_include_directories(lockstep_dialect PUBLIC "${PROJECT_SOURCE_DIR}")
# It sees every token of every file, within a clang that has no sanitizer's runtime.
target_compile_options(lockstep_dialect PRIVATE -O2 -fno-sanitize=all -fvisibility=hidden)
if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
  set_target_properties(lockstep_dialect PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
