// The sixteen barriers of the running block at which only some of its warps meet. They only count: a thread waits by
// yielding, so both engines share them.
#pragma once

#include "builtins.hpp"

namespace lockstep {
namespace detail {
namespace named_barriers {

// An engine sets this when it begins a block.
extern LOCKSTEP_PER_WORKER bool are_stale;

// A warp counts as 32 threads once each of its lanes has come or ended. The barrier opens when `threads` have come, or
// else every warp that has not ended.
void arrive(unsigned number, unsigned threads, unsigned thread, bool waits, bool vote) LOCKSTEP_NAMED(arrive);

// How often a barrier has opened for the waiting warp, and the sum of the votes at the last.
unsigned openings(unsigned warp) LOCKSTEP_NAMED(openings) __attribute__((pure));
unsigned votes(unsigned warp) LOCKSTEP_NAMED(votes) __attribute__((pure));

// In a kernel that waits at these barriers, each thread calls this last.
void leave(unsigned thread) LOCKSTEP_NAMED(leave);

const void* identity(unsigned number);

}  // namespace named_barriers
}  // namespace detail
}  // namespace lockstep
