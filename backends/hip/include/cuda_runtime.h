// CUDA's runtime API and device functions, over HIP. A plain C or C++ compiler gets the host API alone.
#pragma once

// On the NVIDIA platform HIP is written over CUDA's own headers, which this folder shadows. Those that include each
// other come back through it, so its other headers pass the request on and have no include guard.
#ifdef __HIP_PLATFORM_NVIDIA__

#include_next <cuda_runtime.h>

#ifdef __cplusplus
#include "../runtime/nvidia.hpp"
#endif

#else

#include "../runtime/native.hpp"

#ifdef __cplusplus
#include "../runtime/kernels.hpp"
#endif

#ifdef __HIP__
#include "../device/device.hpp"
#elif defined(__CUDACC__)
#include "../frontend/device.hpp"
#endif

#endif
