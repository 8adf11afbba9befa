// The primitives under common/warp.hpp, for wavefronts of 64 or 32 lanes, and the barrier of a grid.
//
// The active lanes of a wavefront run each instruction together, so nothing waits for the set of lanes.
#pragma once

#include <stdint.h>

namespace lockstep {
namespace detail {
namespace wavefront {

// Counts the lanes below this one. On 32 lanes the upper half adds nothing.
__device__ inline unsigned lane() { return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0)); }

__device__ inline uint64_t ballot(uint64_t /*lanes*/, bool predicate) { return __ballot64(predicate); }

// The instruction addresses a lane by its byte offset.
__device__ inline uint32_t read_lane(uint64_t /*lanes*/, uint32_t value, unsigned source_lane) {
  return __builtin_amdgcn_ds_bpermute(static_cast<int>(source_lane * sizeof(uint32_t)), static_cast<int>(value));
}

// Clang would otherwise make one of the calls in two branches, which then sees the lanes of both.
__device__ inline uint64_t active_lanes() {
  int is_active = 1;
  [[clang::nomerge]] { __asm__ volatile("" : "+v"(is_active)); }
  uint64_t lanes = ballot(~uint64_t{0}, is_active != 0);
  [[clang::nomerge]] { __asm__ volatile("" : "+v"(lanes)); }
  return lanes;
}

// Emits no instruction, and keeps the compiler from moving memory accesses across it.
__device__ inline void synchronize(uint64_t /*lanes*/) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

}  // namespace wavefront

__device__ inline bool is_cooperative_launch() { return __ockl_grid_is_valid() != 0; }

__device__ inline void synchronize_grid() {
  if (!is_cooperative_launch()) __builtin_trap();
  __ockl_grid_sync();
}

}  // namespace detail
}  // namespace lockstep
