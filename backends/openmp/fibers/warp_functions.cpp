// What the code of compiler/cpu/warp_functions.cpp asks of the runtime.
#include <cstdio>
#include <memory>

#include "../../common/frontend/synchronization.hpp"
#include "../runtime/grid.hpp"
#include "compiler/entry_points.hpp"

namespace lockstep::detail {
namespace {

struct alignas(64) WarpBuffer {
  char values[simd::most_warp_values][simd::warp_value_bytes];
};

}  // namespace

// Where the lanes of the caller's warp pass their values.
extern "C" void* lockstep_warp_buffer() {
  thread_local const auto buffers = std::make_unique<WarpBuffer[]>(max_block_threads / warpSize);
  return &buffers[(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / warpSize];
}

extern "C" uint64_t lockstep_place_in_wavefront() { return wavefront::lane(); }

extern "C" void lockstep_incomplete_warp() {
  std::fprintf(stderr,
               "lockstep: kernel '%s': only some threads of a warp came to a tensor core's operation. All 32 must "
               "make the same call, so a block's size must be a multiple of 32.\n",
               running_kernel->name);
  abandon_block(cudaErrorLaunchFailure);
}

}  // namespace lockstep::detail
