// The state behind named_barriers.hpp, for one block. It includes nothing, since an AMD GPU keeps it in shared memory.
#pragma once

namespace lockstep::detail {

// Call reset first, and one member at a time.
class CountedBarriers {
 public:
  struct Warp {
    unsigned live_lanes;
    unsigned openings, votes;
  };

  // The lanes of one warp that have come to a barrier, while others are still to come.
  struct Gathering {
    unsigned lanes;
    unsigned short votes;
    bool waits;
  };

  struct Barrier {
    unsigned wanted, threads, votes;
    unsigned arrived_warps, waiting_warps;
    Gathering gatherings[32];
  };

  void reset(unsigned threads) {
    live_warps_ = used_barriers_ = 0;
    for (unsigned first = 0; first < threads; first += 32) {
      warps_[first / 32] = {threads - first < 32 ? (1U << (threads - first)) - 1 : ~0U, 0, 0};
      live_warps_ |= 1U << first / 32;
    }
  }

  const Warp& warp(unsigned index) const { return warps_[index]; }

  Barrier& barrier(unsigned number) {
    number %= 16;
    if ((used_barriers_ >> number & 1) == 0) barriers_[number] = {};
    used_barriers_ |= 1U << number;
    return barriers_[number];
  }

  void arrive(unsigned number, unsigned threads, unsigned thread, bool waits, bool vote) {
    Barrier& barrier = this->barrier(number);
    barrier.wanted = threads;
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
    for (unsigned rest = used_barriers_; rest != 0; rest &= rest - 1) {
      count_if_gathered(barriers_[__builtin_ctz(rest)], index);
    }
  }

 private:
  void count_if_gathered(Barrier& barrier, unsigned index) {
    if ((warps_[index].live_lanes & ~barrier.gatherings[index].lanes) != 0) return;
    const Gathering gathering = barrier.gatherings[index];
    barrier.gatherings[index] = {};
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

  Warp warps_[32];
  Barrier barriers_[16];
  unsigned live_warps_, used_barriers_;
};

}  // namespace lockstep::detail
