add_library(lockstep_machine STATIC
  atomics.cpp
  code.cpp
  comparisons.cpp
  control.cpp
  conversions.cpp
  division.cpp
  float_operations.cpp
  global_sync.cpp
  integer_operations.cpp
  lanes.cpp
  lds_instructions.cpp
  matrix.cpp
  memory.cpp
  memory_instructions.cpp
  operands.cpp
  packed.cpp
  scalar.cpp
  syntax.cpp
  vector.cpp
  waits.cpp
  wave.cpp
  workgroup.cpp)
target_include_directories(lockstep_machine PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(lockstep_machine PRIVATE lockstep_comgr)
set_target_properties(lockstep_machine PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                                  VISIBILITY_INLINES_HIDDEN ON)
# Unoptimized, the loops over lanes would be too slow to use. x86-64-v3 has AVX2, FMA and F16C.
target_compile_options(lockstep_machine PRIVATE -O3 -march=x86-64-v3
                                                -ffp-contract=off -fno-math-errno -fno-trapping-math)
# It is compiled without those options, as a part of what links the library.
target_sources(lockstep_machine INTERFACE host_check.cpp)
