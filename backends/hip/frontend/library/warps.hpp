// The primitives under common/warp.hpp. The active lanes of a wavefront run each together, so none waits. Where lanes
// may come at different times, the passes make them wait first.
#pragma once

#include "basics.hpp"

extern "C" {

#ifdef __GFX9__
uint64_t lockstep_lanes_where(bool predicate) { return __builtin_amdgcn_ballot_w64(predicate); }
#else
uint64_t lockstep_lanes_where(bool predicate) { return __builtin_amdgcn_ballot_w32(predicate); }
#endif

unsigned lockstep_lane() {
  const unsigned lane = __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
  __builtin_assume(lane < 64);
  return lane;
}

uint64_t lockstep_lanes_of_warp(uint32_t mask) { return static_cast<uint64_t>(mask) << (lockstep_lane() & 32); }
uint64_t lockstep_active_lanes() { return lockstep_lanes_where(true); }
uint64_t lockstep_ballot(uint64_t /*lanes*/, bool predicate) { return lockstep_lanes_where(predicate); }

// The instruction addresses a lane by its byte offset.
uint32_t lockstep_read_lane(uint64_t /*lanes*/, uint32_t value, unsigned source) {
  return __builtin_amdgcn_ds_bpermute(static_cast<int>(source * 4), static_cast<int>(value));
}

// From a lane of the caller's own warp.
uint32_t lockstep_permute(uint32_t value, unsigned source) {
  return lockstep_read_lane(0, value, (lockstep_lane() & 32) | source);
}

// Emits no instruction, and keeps the compiler from moving memory accesses across it.
void lockstep_synchronize(uint64_t /*lanes*/) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// Some 64 cycles, in which other wavefronts run.
void lockstep_yield() { __builtin_amdgcn_s_sleep(1); }
void lockstep_offer_core() { lockstep_yield(); }
}
