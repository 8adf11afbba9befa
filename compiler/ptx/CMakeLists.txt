add_library(lockstep_ptx STATIC
  assembly.cpp
  crossings.cpp
  exits.cpp
  globals.cpp
  inlining.cpp
  instructions/atomics.cpp
  instructions/barriers.cpp
  instructions/bits.cpp
  instructions/calls.cpp
  instructions/comparisons.cpp
  instructions/control.cpp
  instructions/conversions.cpp
  instructions/formats.cpp
  instructions/images.cpp
  instructions/integers.cpp
  instructions/memory.cpp
  instructions/moves.cpp
  instructions/reals.cpp
  instructions/tiles.cpp
  instructions/video.cpp
  instructions/warps.cpp
  lexer.cpp
  lower.cpp
  module.cpp
  names.cpp
  nans.cpp
  operands.cpp
  origins.cpp
  parse_declarations.cpp
  parse_module.cpp
  parser.cpp
  pointers.cpp
  restore.cpp
  step.cpp
  table.cpp
  target.cpp
  types.cpp)
target_link_libraries(lockstep_ptx PUBLIC lockstep_plugin_options)
# Nearly all the build's time goes into reading LLVM's headers, and little of a compilation's is spent here.
target_compile_options(lockstep_ptx PRIVATE -O0)
set_target_properties(lockstep_ptx PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 POSITION_INDEPENDENT_CODE ON)
