// The building blocks of the library's kernels under HIP. The plain ones state what each must do.
#pragma once

#include <cuda_runtime.h>

#include "../../../../common/primitives/plain_arithmetic.hpp"
#include "../../../../common/primitives/plain_copies.hpp"
#include "../../../../common/primitives/plain_signals.hpp"

namespace lockstep::detail::backend {

using namespace plain;

// Called between two looks at a signal. It tells Lockstep's compiler that the lanes need not take turns for that loop.
__device__ __forceinline__ void wait_for_other_blocks() {
#ifdef __LOCKSTEP_AMDGPU__
  offer_core();
#endif
}

// Where there are several GPUs, host memory is registered with all, and need not be released by the reset of one.
#ifdef __HIP_PLATFORM_NVIDIA__
inline unsigned unnoticed_resets(int) { return 0; }
#else
inline unsigned unnoticed_resets(int device) { return hip::count_resets(device); }
#endif

}  // namespace lockstep::detail::backend
