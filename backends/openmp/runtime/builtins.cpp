// The state of the thread that a worker is running, which every engine shares.
#include "../device/synchronization.hpp"
#include "compiler/entry_points.hpp"
#include "grid.hpp"
#include "lifetime.hpp"

LOCKSTEP_PER_WORKER uint3 threadIdx;
LOCKSTEP_PER_WORKER uint3 blockIdx;
LOCKSTEP_PER_WORKER dim3 blockDim;
LOCKSTEP_PER_WORKER dim3 gridDim;

namespace lockstep::detail {

LOCKSTEP_PER_WORKER const Kernel* running_kernel = nullptr;
LOCKSTEP_PER_WORKER const Grid* running_grid = nullptr;
LOCKSTEP_PER_WORKER bool thread_was_parked = false;
LOCKSTEP_PER_WORKER unsigned wavefront::size = warpSize;

bool in_kernel() { return running_kernel != nullptr; }

void* dynamic_shared_memory() {
  struct alignas(1024) Memory {
    char bytes[simd::shared_margin + max_shared_bytes + simd::shared_margin];
  };
  return per_thread<Memory>().bytes + simd::shared_margin;
}

}  // namespace lockstep::detail
