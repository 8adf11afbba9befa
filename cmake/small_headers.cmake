# Writes the CUDA Toolkit's small headers. Each is a part of <cuda_runtime.h> there, and stands for the whole here.

foreach(name builtin_types common_functions cuda_surface_types cuda_texture_types device_atomic_functions
             device_double_functions device_types driver_functions host_config math_functions sm_20_atomic_functions
             sm_20_intrinsics sm_30_intrinsics sm_32_atomic_functions sm_32_intrinsics sm_35_atomic_functions
             sm_35_intrinsics sm_60_atomic_functions sm_61_intrinsics surface_functions surface_indirect_functions
             texture_fetch_functions texture_indirect_functions crt/common_functions crt/device_double_functions
             crt/device_functions crt/host_config crt/host_defines crt/math_functions crt/sm_70_rt crt/sm_80_rt)
  _lockstep_write_header("${LOCKSTEP_GENERATED_HEADER_FOLDER}/${name}.h" "<cuda_runtime.h> declares all that is offered of it."
                         "#pragma once\n#include <cuda_runtime.h>\n")
endforeach()
