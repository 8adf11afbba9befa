// CUDA's runtime API with its C++ overloads and, in a .cu file, everything that kernels use.
#pragma once

#include "cuda_runtime_api.h"

// Programs test for this to learn that the runtime is declared.
#define __CUDA_RUNTIME_H__

#ifdef __CUDACC__
#include "../../common/frontend/device.hpp"
#include "../device/launch.hpp"
#endif

#ifdef __cplusplus

#include "../../common/api/cpp_api.hpp"

#ifdef __CUDACC__
#include "../../common/frontend/chevrons.hpp"
#endif

#endif  // __cplusplus
