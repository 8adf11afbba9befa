add_library(lockstep_passes OBJECT
  ../passes/floats.cpp
  ../passes/integers.cpp
  ../passes/meaning.cpp
  analyse/hazards.cpp
  analyse/runs.cpp
  analyse/shapes.cpp
  analyse/strides.cpp
  analyse/structure.cpp
  analyse/transfer.cpp
  finish/masks.cpp
  finish/optimise.cpp
  finish/partial_loads.cpp
  kernel.cpp
  layouts.cpp
  lower/atomics.cpp
  lower/checks.cpp
  lower/globals.cpp
  lower/kernels.cpp
  lower/library_calls.cpp
  lower/link.cpp
  lower/openmp.cpp
  lower/pointers.cpp
  lower/ptx.cpp
  lower/shared.cpp
  lower/tiles.cpp
  lower/turns.cpp
  lower/variables.cpp
  math_functions.cpp
  prepare/builtins.cpp
  prepare/inductions.cpp
  prepare/inline.cpp
  prepare/obstacles.cpp
  prepare/private_arrays.cpp
  prepare/pure_math.cpp
  prepare/reconvergence.cpp
  prepare/row_walks.cpp
  prepare/short_branches.cpp
  prepare/simplify.cpp
  prepare/spaces.cpp
  prepare/stages.cpp
  prepare/tiles.cpp
  prepare/unrolling.cpp
  prepare/yields.cpp
  report.cpp
  schedule/group.cpp
  schedule/overtaking.cpp
  schedule/regions.cpp
  schedule/shared_tails.cpp
  schedule/turns.cpp
  thread.cpp
  tiles/fragments.cpp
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
target_link_libraries(lockstep_passes PUBLIC lockstep_plugin_options lockstep_ptx)
# The time goes into LLVM's own passes, so optimising these would only slow the build.
target_compile_options(lockstep_passes PUBLIC -O0)
# Nearly all the build's time goes into reading LLVM's headers.
set_target_properties(lockstep_passes PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 14)

add_library(lockstep_cpu MODULE plugin.cpp)
target_link_libraries(lockstep_cpu PRIVATE lockstep_passes)
set_target_properties(lockstep_cpu PROPERTIES PREFIX "" OUTPUT_NAME cpu
                      LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/lockstep>")
