#include "../../common/frontend/named_barriers.hpp"

#include <utility>

#include "../../common/frontend/counted_barriers.hpp"
#include "lifetime.hpp"

namespace lockstep::detail::named_barriers {

LOCKSTEP_PER_WORKER bool are_stale = true;

namespace {

LOCKSTEP_PER_WORKER CountedBarriers* own_barriers = nullptr;

CountedBarriers& barriers() {
  if (own_barriers == nullptr) own_barriers = &per_thread<CountedBarriers>();
  if (std::exchange(are_stale, false)) own_barriers->reset(blockDim.x * blockDim.y * blockDim.z);
  return *own_barriers;
}

}  // namespace

void arrive(unsigned number, unsigned threads, unsigned thread, bool waits, bool vote) {
  barriers().arrive(number, threads, thread, waits, vote);
}

unsigned openings(unsigned warp) { return barriers().warp(warp).openings; }

unsigned votes(unsigned warp) { return barriers().warp(warp).votes; }

void leave(unsigned thread) { barriers().leave(thread); }

const void* identity(unsigned number) { return &barriers().barrier(number); }

}  // namespace lockstep::detail::named_barriers
