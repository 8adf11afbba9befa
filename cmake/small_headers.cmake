# Writes the CUDA Toolkit's small headers. Each is a part of a larger one there, and stands for the whole here.

function(_lockstep_write_parts whole)
  foreach(name IN LISTS ARGN)
    _lockstep_write_header("${LOCKSTEP_GENERATED_HEADER_FOLDER}/${name}" "<${whole}> declares all that is offered of it."
                           "#pragma once\n#include <${whole}>\n")
  endforeach()
endfunction()

set(declared builtin_types common_functions cuda_surface_types cuda_texture_types cudart_platform device_double_functions
             device_types driver_functions host_config math_functions sm_35_atomic_functions sm_35_intrinsics
             surface_functions surface_indirect_functions texture_fetch_functions texture_indirect_functions
             crt/common_functions crt/cudacc_ext crt/func_macro crt/host_config crt/host_defines crt/host_runtime
             crt/storage_class)
# These have their definitions in a header of the same name.
set(defined device_atomic_functions sm_20_atomic_functions sm_20_intrinsics sm_30_intrinsics sm_32_atomic_functions
            sm_32_intrinsics sm_60_atomic_functions sm_61_intrinsics crt/device_double_functions crt/device_functions
            crt/math_functions crt/sm_70_rt crt/sm_80_rt crt/sm_90_rt)
list(APPEND declared ${defined})
list(TRANSFORM declared APPEND .h)
list(TRANSFORM defined APPEND .hpp)
_lockstep_write_parts(cuda_runtime.h ${declared} ${defined} vector_functions.hpp)

foreach(format bf16 fp16 fp4 fp8)
  _lockstep_write_parts(cuda_${format}.h cuda_${format}.hpp)
endforeach()
_lockstep_write_parts(cuda.h cudaProfiler.h)
_lockstep_write_parts(cudaTypedefs.h cudaProfilerTypedefs.h)
_lockstep_write_parts(cuda_awbarrier.h cuda_awbarrier_helpers.h)
_lockstep_write_parts(cuda_pipeline.h cuda_pipeline_helpers.h)
_lockstep_write_parts(cufftXt.h cudalibxt.h)
_lockstep_write_parts(curand_kernel.h curand_normal_static.h curand_precalc.h)
_lockstep_write_parts(mma.h crt/mma.h crt/mma.hpp)
_lockstep_write_parts(stdint.h cuda_stdint.h)
