#include "../../common/frontend/named_barriers.hpp"

#include <array>
#include <utility>

#include "lifetime.hpp"

namespace lockstep::detail::named_barriers {

LOCKSTEP_PER_WORKER bool are_stale = true;

namespace {

struct Warp {
  uint32_t live_lanes;
  unsigned openings, votes;
};

// The lanes of one warp that have come to a barrier, while others are still to come.
struct Gathering {
  uint32_t lanes;
  uint16_t votes;
  bool waits;
};

struct Barrier {
  unsigned wanted, threads, votes;
  uint32_t arrived_warps, waiting_warps;
  std::array<Gathering, 32> gatherings;
};

class Barriers {
 public:
  void reset() {
    const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
    live_warps_ = used_barriers_ = 0;
    for (unsigned first = 0; first < threads; first += 32) {
      warps_[first / 32] = {threads - first < 32 ? (1U << (threads - first)) - 1 : UINT32_MAX, 0, 0};
      live_warps_ |= 1U << first / 32;
    }
  }

  const Warp& warp(unsigned index) const { return warps_[index]; }

  Barrier& barrier(unsigned number) {
    number %= barriers_.size();
    if ((used_barriers_ >> number & 1) == 0) barriers_[number] = {};
    used_barriers_ |= 1U << number;
    return barriers_[number];
  }

  void arrive(Barrier& barrier, unsigned thread, bool waits, bool vote) {
    Gathering& gathering = barrier.gatherings[thread / 32];
    gathering.lanes |= 1U << thread % 32;
    gathering.votes += vote ? 1 : 0;
    gathering.waits = waits;
    count_if_gathered(barrier, thread / 32);
  }

  void leave(unsigned thread) {
    const unsigned index = thread / 32;
    warps_[index].live_lanes &= ~(1U << thread % 32);
    if (warps_[index].live_lanes == 0) live_warps_ &= ~(1U << index);
    for (uint32_t rest = used_barriers_; rest != 0; rest &= rest - 1) {
      count_if_gathered(barriers_[__builtin_ctz(rest)], index);
    }
  }

 private:
  void count_if_gathered(Barrier& barrier, unsigned index) {
    if ((warps_[index].live_lanes & ~barrier.gatherings[index].lanes) != 0) return;
    const Gathering gathering = std::exchange(barrier.gatherings[index], {});
    if (gathering.lanes != 0) {
      barrier.threads += 32;
      barrier.votes += gathering.votes;
      barrier.arrived_warps |= 1U << index;
      if (gathering.waits) barrier.waiting_warps |= 1U << index;
    }
    if (barrier.threads >= barrier.wanted || (live_warps_ & ~barrier.arrived_warps) == 0) open(barrier);
  }

  void open(Barrier& barrier) {
    for (; barrier.waiting_warps != 0; barrier.waiting_warps &= barrier.waiting_warps - 1) {
      Warp& waiting = warps_[__builtin_ctz(barrier.waiting_warps)];
      ++waiting.openings;
      waiting.votes = barrier.votes;
    }
    barrier.threads = barrier.votes = barrier.arrived_warps = 0;
  }

  std::array<Warp, 32> warps_{};
  std::array<Barrier, 16> barriers_{};
  uint32_t live_warps_ = 0, used_barriers_ = 0;
};

LOCKSTEP_PER_WORKER Barriers* own_barriers = nullptr;

Barriers& barriers() {
  if (own_barriers == nullptr) own_barriers = &per_thread<Barriers>();
  if (std::exchange(are_stale, false)) own_barriers->reset();
  return *own_barriers;
}

}  // namespace

void arrive(unsigned number, unsigned threads, unsigned thread, bool waits, bool vote) {
  Barrier& barrier = barriers().barrier(number);
  barrier.wanted = threads;
  barriers().arrive(barrier, thread, waits, vote);
}

unsigned openings(unsigned warp) { return barriers().warp(warp).openings; }

unsigned votes(unsigned warp) { return barriers().warp(warp).votes; }

void leave(unsigned thread) { barriers().leave(thread); }

const void* identity(unsigned number) { return &barriers().barrier(number); }

}  // namespace lockstep::detail::named_barriers
