add_library(lockstep_frontend MODULE
  assembly.cpp
  child_launches.cpp
  device_checks.cpp
  device_side.cpp
  expressions.cpp
  host_side.cpp
  kernels.cpp
  leniency.cpp
  narrowed_lanes.cpp
  own_headers.cpp
  plugin.cpp
  prune.cpp
  runtime_source.cpp
  spaces.cpp
  target_pragma.cpp
  token_stream.cpp
  warnings.cpp)
target_link_libraries(lockstep_frontend PRIVATE lockstep_dialect lockstep_plugin_options)
# It sees every token and every declaration.
target_compile_options(lockstep_frontend PRIVATE -O1)
set_target_properties(lockstep_frontend PROPERTIES PREFIX "" OUTPUT_NAME frontend UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/lockstep>")
