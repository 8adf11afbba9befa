// Barriers, fences and warp operations, over the calls that an engine implements.
#pragma once

#include <stdint.h>

#include "builtins.hpp"

namespace lockstep {
namespace detail {

// Waits for every thread of the block that has not returned, and counts their votes.
unsigned barrier(bool vote) LOCKSTEP_NAMED(barrier);

// Lets the block's other threads run.
void yield() LOCKSTEP_NAMED(yield);

// For a block that waits for another: lets the thread that runs that one have the core. If the launch has failed, the
// wait might never end, so the block does.
void offer_core() LOCKSTEP_NAMED(offer_core);

// Whether the grid's blocks all run at once.
bool is_cooperative_launch() LOCKSTEP_NAMED(is_cooperative_launch);

// On a CPU one thread of each block calls this, and waits for the blocks that have not ended. On a GPU all call it.
void meet_other_blocks() LOCKSTEP_NAMED(meet_other_blocks);

inline void synchronize_grid() {
  barrier(false);
#ifdef __LOCKSTEP_AMDGPU__
  meet_other_blocks();
#else
  if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0) meet_other_blocks();
  barrier(false);
#endif
}

// The primitives under common/warp.hpp.
namespace wavefront {

extern LOCKSTEP_PER_WORKER unsigned size;

inline unsigned lane() LOCKSTEP_NAMED(lane);
inline unsigned lane() { return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) & (size - 1); }
uint64_t ballot(uint64_t lanes, bool predicate) LOCKSTEP_NAMED(ballot);
uint32_t read_lane(uint64_t lanes, uint32_t value, unsigned source_lane) LOCKSTEP_NAMED(read_lane);
void synchronize(uint64_t lanes) LOCKSTEP_NAMED(synchronize);

// The lanes that make this call at the same place in the code.
#ifdef __clang__
__attribute__((nomerge))
#endif
uint64_t
active_lanes() LOCKSTEP_NAMED(active_lanes) __attribute__((noinline));

}  // namespace wavefront
}  // namespace detail
}  // namespace lockstep

#include "../warp.hpp"

inline void __syncthreads() { lockstep::detail::barrier(false); }
inline int __syncthreads_count(int predicate) { return lockstep::detail::barrier(predicate != 0); }
inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
inline int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }

// On a CPU a block's threads share one worker, so only the compiler could reorder what they see.
inline void __threadfence_block() { LOCKSTEP_SCOPE(block) __atomic_signal_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence() { LOCKSTEP_SCOPE(device) __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_system() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

// A launch that may overlap the one before it never does here, so there is nothing to wait for or to allow.
inline void cudaGridDependencySynchronize() {}
inline void cudaTriggerProgrammaticLaunchCompletion() {}

// CUDA allows any delay from zero to twice the one asked for.
inline void __nanosleep(unsigned) { lockstep::detail::yield(); }
