# These passes, and the SIMD engine's analyses, by which the hip backend too learns where a warp's lanes part.
add_library(lockstep_shared_passes STATIC
  children.cpp
  device_ptx.cpp
  floats.cpp
  fragments.cpp
  integers.cpp
  library_calls.cpp
  meaning.cpp
  modules.cpp
  ../cpu/analyse/hazards.cpp
  ../cpu/analyse/overwrites.cpp
  ../cpu/analyse/shapes.cpp
  ../cpu/analyse/structure.cpp
  ../cpu/analyse/transfer.cpp
  ../cpu/finish/partial_loads.cpp
  ../cpu/math_functions.cpp
  ../cpu/prepare/builtins.cpp
  ../cpu/prepare/copies.cpp
  ../cpu/prepare/inline.cpp
  ../cpu/prepare/private_arrays.cpp
  ../cpu/prepare/simplify.cpp
  ../cpu/prepare/unrolling.cpp
  ../cpu/prepare/yields.cpp
  ../cpu/schedule/overtaking.cpp
  ../cpu/schedule/regions.cpp
  ../cpu/thread.cpp)
target_link_libraries(lockstep_shared_passes PUBLIC lockstep_plugin_options lockstep_ptx)
# The time goes into LLVM's own passes, so optimising these would only slow the build.
target_compile_options(lockstep_shared_passes PUBLIC -O0)
# Nearly all the build's time goes into reading LLVM's headers.
set_target_properties(lockstep_shared_passes PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 11)
