# Plain CUDA programs. Each .expected file is what its program printed on an H100, built with `nvcc -O2`.

file(GLOB recordings CONFIGURE_DEPENDS *.expected)
foreach(recording IN LISTS recordings)
  get_filename_component(name "${recording}" NAME_WE)
  if(BACKEND STREQUAL "hip" AND name MATCHES "^(integer_edges|two_sides)$")
    lockstep_skip_test(case_${name} "hip lacks __isConstant, and wants each qualifier repeated")
    continue()
  endif()
  if(BACKEND STREQUAL "hip" AND name MATCHES "^(inline_ptx|tensor_cores)$")
    lockstep_skip_test(case_${name} "hip does not offer inline PTX")
    continue()
  endif()
  lockstep_add_test_program(case_${name} ${name}.cu)
  # A recorded program keeps its asserts in every build type.
  target_compile_options(case_${name} PRIVATE -UNDEBUG)
  if(BACKEND STREQUAL "hip" AND name MATCHES "^(scheduling|counting_lock|forward_progress|waiting_loops)$")
    lockstep_skip_test(case_${name} "the lanes of an AMD GPU cannot wait for each other")
  elseif(BACKEND STREQUAL "hip" AND name MATCHES "^(edge_values|float_casts)$")
    lockstep_skip_test(case_${name} "on hip, what C++ leaves undefined gets the answers of an AMD GPU")
  elseif(name STREQUAL "runtime_forbidden" AND BACKEND STREQUAL "hip")
    lockstep_skip_test(case_${name} "HIP has no code for cudaErrorNotPermitted")
  else()
    lockstep_add_output_test(case_${name} TARGET case_${name} EXPECTED "${recording}")
  endif()
endforeach()

# One of its launches narrows an argument on purpose.
target_compile_options(case_launch_forms PRIVATE -Wno-literal-conversion)

# Optimised by nvcc 13.0, in_a_callee's warps stay split after the recursion and pass the barriers in parts, so that one
# block's threads read five different totals. The recording is that of `nvcc -G`, whose barriers hold.
if(LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  target_compile_options(case_barriers PRIVATE -G -Xptxas=-suppress-stack-size-warning)
endif()

# It shifts too far on purpose.
if(TARGET case_integer_edges)
  target_compile_options(case_integer_edges PRIVATE -w)
endif()

if(BACKEND STREQUAL "omp")
  # These hold the two engines to the same answers, where the language or a GPU's scheduling leaves room.
  foreach(name counting_lock edge_values float_casts forward_progress inline_ptx integer_edges tensor_cores
               two_sides waiting_loops)
    lockstep_add_test_program(case_${name}_on_fibers ${name}.cu)
    target_compile_options(case_${name}_on_fibers PRIVATE --engine=fibers -w)
    lockstep_add_output_test(case_${name}_on_fibers TARGET case_${name}_on_fibers EXPECTED ${name}.expected)
  endforeach()
endif()
