// For the PTX reader: warp operations, and the special registers that tell a thread its place.
#pragma once

#include "../warp.hpp"
#include "library.hpp"

namespace lockstep {
namespace detail {
namespace ptx {

template <class Vector>
__device__ inline unsigned component(const Vector& vector, unsigned axis) {
  return axis == 0 ? vector.x : axis == 1 ? vector.y : axis == 2 ? vector.z : 0;
}

__device__ inline unsigned thread_number() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

// A function named register_x is the register %x. One with a parameter is a vector.
LOCKSTEP_PTX(unsigned, register_tid, unsigned axis) { return component(threadIdx, axis); }
LOCKSTEP_PTX(unsigned, register_ntid, unsigned axis) { return component(blockDim, axis); }
LOCKSTEP_PTX(unsigned, register_ctaid, unsigned axis) { return component(blockIdx, axis); }
LOCKSTEP_PTX(unsigned, register_nctaid, unsigned axis) { return component(gridDim, axis); }
LOCKSTEP_PTX(unsigned, register_laneid, void) { return warp::lane(); }
LOCKSTEP_PTX(unsigned, register_warpid, void) { return thread_number() / warp::size; }
LOCKSTEP_PTX(unsigned, register_nwarpid, void) { return 64; }
LOCKSTEP_PTX(unsigned, register_lanemask_eq, void) { return 1U << warp::lane(); }
LOCKSTEP_PTX(unsigned, register_lanemask_ge, void) { return ~0U << warp::lane(); }
LOCKSTEP_PTX(unsigned, register_lanemask_gt, void) { return ~1U << warp::lane(); }
LOCKSTEP_PTX(unsigned, register_lanemask_le, void) { return ~register_lanemask_gt(); }
LOCKSTEP_PTX(unsigned, register_lanemask_lt, void) { return ~register_lanemask_ge(); }

LOCKSTEP_PTX(unsigned, active_lanes, void) { return __activemask(); }
LOCKSTEP_PTX(void, synchronize_warp, unsigned mask) { __syncwarp(mask); }
LOCKSTEP_PTX(unsigned, ballot, unsigned mask, bool vote) { return warp::ballot(mask, vote); }
LOCKSTEP_PTX(unsigned, read_lane, unsigned mask, unsigned value, unsigned source) {
  return warp::read_lane(mask, value, source);
}

#define LOCKSTEP_MATCHES(Word, bits)                                                                           \
  LOCKSTEP_PTX(unsigned, match_any_##bits, unsigned mask, Word value) { return warp::match_any(mask, value); } \
  LOCKSTEP_PTX(unsigned, match_all_##bits, unsigned mask, Word value) {                                        \
    int all_match = 0;                                                                                         \
    return warp::match_all(mask, value, &all_match);                                                           \
  }

#define LOCKSTEP_REDUCTION(Word, name, operation) \
  LOCKSTEP_PTX(Word, name##_##operation, unsigned mask, Word value) { return __reduce_##operation##_sync(mask, value); }

LOCKSTEP_MATCHES(unsigned, 32)
LOCKSTEP_MATCHES(unsigned long long, 64)
LOCKSTEP_REDUCTION(unsigned, reduce, add)
LOCKSTEP_REDUCTION(unsigned, reduce, and)
LOCKSTEP_REDUCTION(unsigned, reduce, or)
LOCKSTEP_REDUCTION(unsigned, reduce, xor)
LOCKSTEP_REDUCTION(unsigned, reduce, min)
LOCKSTEP_REDUCTION(unsigned, reduce, max)
LOCKSTEP_REDUCTION(int, reduce_signed, min)
LOCKSTEP_REDUCTION(int, reduce_signed, max)

#undef LOCKSTEP_REDUCTION
#undef LOCKSTEP_MATCHES

}  // namespace ptx
}  // namespace detail
}  // namespace lockstep
