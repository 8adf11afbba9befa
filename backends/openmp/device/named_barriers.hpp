// The sixteen barriers of the running block at which only some of its warps meet. They only count: a thread waits by
// yielding, so both engines share them.
#pragma once

#include "builtins.hpp"

namespace lockstep {
namespace detail {
namespace named_barriers {

// An engine sets this when it begins a block.
extern LOCKSTEP_PER_WORKER bool are_stale;

// One lane calls this for its warp, which counts as 32 threads. A phase ends when `threads` have come, or else every
// warp that has not ended. Gives the phase that the warp is part of.
unsigned arrive(unsigned number, unsigned threads, unsigned warp, unsigned votes) LOCKSTEP_NAMED(arrive);

// The sum of that phase's votes, or -1 until it has ended.
int votes_at(unsigned number, unsigned phase) LOCKSTEP_NAMED(votes_at) __attribute__((pure));

// In a kernel that uses these barriers, each thread calls this last.
void leave(unsigned warp) LOCKSTEP_NAMED(leave);

const void* identity(unsigned number);

}  // namespace named_barriers
}  // namespace detail
}  // namespace lockstep
