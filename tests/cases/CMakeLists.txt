# Plain CUDA programs. Each .expected file is what its program printed on an H100 or an H200, built with `nvcc -O2`.

string(JOIN "|" beyond_rocm counting_lock device_special_values edge_values float_casts forward_progress inline_ptx integer_edges
       modules runtime_attributes scheduling tensor_cores two_sides waiting_in_recursion waiting_loops)

file(GLOB recordings CONFIGURE_DEPENDS *.expected)
# tests/children builds this one, with -rdc.
list(FILTER recordings EXCLUDE REGEX "/child_launches[.]expected$")
foreach(recording IN LISTS recordings)
  get_filename_component(name "${recording}" NAME_WE)
  if(BACKEND STREQUAL "hip" AND NOT LOCKSTEP_OWN_COMPILER AND name MATCHES "^(${beyond_rocm})$")
    lockstep_skip_test(case_${name} "ROCm's compiler does not give it CUDA's meaning")
    continue()
  endif()
  if(LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc" AND CUDAToolkit_VERSION VERSION_LESS 12.8
     AND name MATCHES "^runtime_(attributes|batches)$")
    lockstep_skip_test(case_${name} "it needs CUDA 12.8")
    continue()
  endif()
  lockstep_add_test_program(case_${name} ${name}.cu)
  # A recorded program keeps its asserts in every build type.
  target_compile_options(case_${name} PRIVATE -UNDEBUG)
  lockstep_add_output_test(case_${name} TARGET case_${name} EXPECTED "${recording}")
endforeach()

# One of its launches narrows an argument on purpose.
target_compile_options(case_launch_forms PRIVATE -Wno-literal-conversion)

# Optimised by nvcc 13.0, in_a_callee's warps stay split after the recursion and pass the barriers in parts, so that one
# block's threads read five different totals. The recording is that of `nvcc -G`, whose barriers hold.
if(LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  target_compile_options(case_barriers PRIVATE -G -Xptxas=-suppress-stack-size-warning)
endif()

# It uses calls that CUDA has deprecated.
if(TARGET case_runtime_batches)
  target_compile_options(case_runtime_batches PRIVATE -Wno-deprecated-declarations)
endif()

if(TARGET case_modules)
  target_link_libraries(case_modules PRIVATE lockstep::cuda lockstep::nvrtc)
endif()

# It shifts too far on purpose.
if(TARGET case_integer_edges)
  target_compile_options(case_integer_edges PRIVATE -w)
endif()

if(BACKEND STREQUAL "omp")
  # These hold the two engines to the same answers, where the language or a GPU's scheduling leaves room.
  foreach(name counting_lock edge_values float_casts forward_progress inline_ptx integer_edges tensor_cores
               two_sides waiting_in_recursion waiting_loops)
    lockstep_add_test_program(case_${name}_on_fibers ${name}.cu)
    target_compile_options(case_${name}_on_fibers PRIVATE --engine=fibers -w)
    lockstep_add_output_test(case_${name}_on_fibers TARGET case_${name}_on_fibers EXPECTED ${name}.expected)
  endforeach()
endif()
