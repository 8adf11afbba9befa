add_library(lockstep_passes OBJECT
  analyse/runs.cpp
  analyse/strides.cpp
  finish/masks.cpp
  finish/optimise.cpp
  kernel.cpp
  layouts.cpp
  lower/atomics.cpp
  lower/checks.cpp
  lower/globals.cpp
  lower/kernels.cpp
  lower/link.cpp
  lower/openmp.cpp
  lower/pointers.cpp
  lower/postponed.cpp
  lower/shared.cpp
  lower/tiles.cpp
  lower/turns.cpp
  lower/variables.cpp
  prepare/inductions.cpp
  prepare/obstacles.cpp
  prepare/pure_math.cpp
  prepare/reconvergence.cpp
  prepare/row_walks.cpp
  prepare/short_branches.cpp
  prepare/spaces.cpp
  prepare/stages.cpp
  prepare/tiles.cpp
  report.cpp
  schedule/group.cpp
  schedule/hidden_races.cpp
  schedule/shared_tails.cpp
  schedule/turns.cpp
  tiles/moves.cpp
  tiles/numbers.cpp
  tiles/products.cpp
  warp_functions.cpp
  widen/addresses.cpp
  widen/arithmetic.cpp
  widen/atomics.cpp
  widen/bases.cpp
  widen/builder.cpp
  widen/control.cpp
  widen/lane_loop.cpp
  widen/math.cpp
  widen/memory.cpp
  widen/read_ahead.cpp
  widen/runs.cpp
  widen/target.cpp
  widen/tile_walks.cpp
  widen/warp_functions.cpp
  widen/warp_operations.cpp
  widen/widener.cpp)
target_link_libraries(lockstep_passes PUBLIC lockstep_shared_passes)
# Nearly all the build's time goes into reading LLVM's headers.
set_target_properties(lockstep_passes PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 14)

add_library(lockstep_cpu MODULE plugin.cpp)
target_link_libraries(lockstep_cpu PRIVATE lockstep_passes)
set_target_properties(lockstep_cpu PROPERTIES PREFIX "" OUTPUT_NAME cpu
                      LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/lockstep>")
