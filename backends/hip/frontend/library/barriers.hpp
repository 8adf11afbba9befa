// The barriers of a block and of a grid.
#pragma once

#include "../../../common/frontend/counted_barriers.hpp"
#include "places.hpp"
#include "warps.hpp"

static void wait_for_block() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

static bool is_first_active_lane() {
  return lockstep_lane() == static_cast<unsigned>(__builtin_ctzll(lockstep_active_lanes()));
}

struct LockedBarriers {
  lockstep::detail::CountedBarriers barriers;
  unsigned lock;
};

static LockedBarriers& locked_barriers() {
  LOCKSTEP_SHARED LockedBarriers state;
  return *cast<LockedBarriers*>(&state);
}

// The active lanes go one after another, so that none waits for a lock that its own wavefront holds.
template <class Change>
static void change_barriers(Change change) {
  LockedBarriers& state = locked_barriers();
  for (uint64_t rest = lockstep_active_lanes(); rest != 0; rest &= rest - 1) {
    if (lockstep_lane() == static_cast<unsigned>(__builtin_ctzll(rest))) {
      while (__scoped_atomic_exchange_n(&state.lock, 1, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_WRKGRP) != 0) lockstep_yield();
      change(state.barriers);
      __scoped_atomic_store_n(&state.lock, 0, __ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP);
    }
    __builtin_amdgcn_wave_barrier();
  }
}

extern "C" {

void lockstep_plain_barrier() { wait_for_block(); }

// Any thread may have ended, so every wavefront clears the count.
unsigned lockstep_barrier(bool vote) {
  LOCKSTEP_SHARED unsigned count;
  const unsigned votes = __builtin_popcountll(lockstep_lanes_where(vote));
  wait_for_block();
  count = 0;
  wait_for_block();
  if (is_first_active_lane()) __scoped_atomic_fetch_add(&count, votes, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  wait_for_block();
  return __builtin_amdgcn_readfirstlane(count);
}

void lockstep_open_barriers() {
  if (thread_number() == 0) {
    locked_barriers().lock = 0;
    locked_barriers().barriers.reset(lockstep_block_size(0) * lockstep_block_size(1) * lockstep_block_size(2));
  }
  wait_for_block();
}

__attribute__((noinline)) void lockstep_arrive(unsigned number, unsigned threads, unsigned thread, bool waits,
                                               bool vote) {
  change_barriers([=](auto& barriers) { barriers.arrive(number, threads, thread, waits, vote); });
}

__attribute__((noinline)) void lockstep_leave(unsigned thread) {
  change_barriers([=](auto& barriers) { barriers.leave(thread); });
}

unsigned lockstep_openings(unsigned warp) {
  return __scoped_atomic_load_n(&locked_barriers().barriers.warp(warp).openings, __ATOMIC_ACQUIRE,
                                __MEMORY_SCOPE_WRKGRP);
}

// The votes are written under the lock, which may still be held.
unsigned lockstep_votes(unsigned warp) {
  unsigned votes = 0;
  change_barriers([&](auto& barriers) { votes = barriers.warp(warp).votes; });
  return votes;
}

int __ockl_grid_is_valid();
void __ockl_grid_sync();

bool lockstep_is_cooperative_launch() { return __ockl_grid_is_valid() != 0; }

void lockstep_meet_other_blocks() {
  if (!lockstep_is_cooperative_launch()) __builtin_trap();
  __ockl_grid_sync();
}
}
