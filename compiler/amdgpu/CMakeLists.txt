add_library(lockstep_amdgpu MODULE
  atomics.cpp
  builtins.cpp
  calls.cpp
  children.cpp
  foreign_launches.cpp
  host.cpp
  instructions.cpp
  kernels.cpp
  layouts.cpp
  link.cpp
  long_doubles.cpp
  missed_meetings.cpp
  plain_calls.cpp
  plugin.cpp
  recursion.cpp
  support.cpp
  tiles.cpp
  turns.cpp
  variables.cpp
  waits.cpp)
target_link_libraries(lockstep_amdgpu PRIVATE lockstep_shared_passes)
set_target_properties(lockstep_amdgpu PROPERTIES PREFIX "" OUTPUT_NAME amdgpu UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/lockstep>")
