// What the runtime keeps of each calling thread. A call of the driver API sets it aside, and so leaves no trace in it.
#pragma once

#include <cuda_runtime.h>

namespace lockstep::detail::runtime {

struct Caller {
  cudaError_t last_error = cudaSuccess;
  bool has_called = false;  // In CUDA, a call of the runtime makes the primary context current.
};

// The backend defines this.
Caller exchange_caller(Caller next);

}  // namespace lockstep::detail::runtime
