// CUDA's runtime API with its C++ overloads and, in a .cu file, everything that kernels use.
#pragma once

#include "cuda_runtime_api.h"

// Programs test for this to learn that the runtime is declared.
#define __CUDA_RUNTIME_H__

#ifdef __CUDACC__
// Programs rely on nvcc to include these.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <type_traits>
#include <utility>

#include "../../common/device/nvcc_macros.hpp"
#include "../../common/device/sampler.hpp"
#include "../../common/frontend/builtins.hpp"
#include "../../common/frontend/check.hpp"
#include "../../common/frontend/library.hpp"
#include "../../common/frontend/repairs.hpp"
#include "../../common/frontend/spaces.hpp"
#include "../../common/frontend/synchronization.hpp"
#include "../device/launch.hpp"

#ifdef __CUDA_ARCH__
#include "../../common/frontend/ptx.hpp"
#endif
#endif

#ifdef __cplusplus

#include "../../common/api/cpp_api.hpp"

#ifdef __CUDACC__
namespace lockstep {
namespace detail {

// The dialect pass makes one of these of each <<<>>>.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
struct PerThreadLaunch : LaunchConfiguration {
  PerThreadLaunch(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = nullptr)
      : LaunchConfiguration(grid, block, shared_bytes, own_stream(stream)) {}
};
using Chevrons = PerThreadLaunch;
#else
using Chevrons = LaunchConfiguration;
#endif

}  // namespace detail
}  // namespace lockstep
#endif

#endif  // __cplusplus
