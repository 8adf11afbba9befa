# --check, which observes the CPU runtime and is part of its library.

add_library(lockstep_checker OBJECT
  ../backends/common/places/places.cpp
  accesses.cpp
  addresses.cpp
  atomics.cpp
  checker.cpp
  launch.cpp
  library_calls.cpp
  races.cpp
  regions.cpp
  reports.cpp
  signals.cpp
  sites.cpp
  synchronization.cpp
  work.cpp
  worker.cpp)
target_include_directories(lockstep_checker PRIVATE "${PROJECT_SOURCE_DIR}" ../backends/openmp/include)
set_target_properties(lockstep_checker PROPERTIES CXX_VISIBILITY_PRESET default)
if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
  set_target_properties(lockstep_checker PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
target_compile_options(lockstep_checker PRIVATE -fno-semantic-interposition)
set_source_files_properties(../backends/common/places/places.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(lockstep_runtime PRIVATE $<TARGET_OBJECTS:lockstep_checker>)
