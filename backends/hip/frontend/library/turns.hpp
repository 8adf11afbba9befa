// Finds out which lanes have met, for turns.cpp and missed_meetings.cpp in compiler/amdgpu.
#pragma once

#include "barriers.hpp"
#include "warps.hpp"

struct Turn {
  uint64_t result;    // Of the lane's operation, if that is complete.
  unsigned is_held;   // It still waits.
  unsigned is_over;   // No lane can go on.
  unsigned is_stuck;  // And yet some wait.
};

static uint64_t value_in_lane(uint64_t value, int lane) {
  const uint32_t low = __builtin_amdgcn_readlane(static_cast<uint32_t>(value), lane);
  const uint32_t high = __builtin_amdgcn_readlane(static_cast<uint32_t>(value >> 32), lane);
  return static_cast<uint64_t>(high) << 32 | low;
}

// The waiting lanes whose mask names only lanes that wait with the same mask, or that have ended.
static uint64_t lanes_that_have_met(bool at_warp, uint64_t lanes, uint64_t alive) {
  uint64_t met = 0;
  for (uint64_t rest = lockstep_lanes_where(at_warp); rest != 0;) {
    const uint64_t mask = value_in_lane(lanes, __builtin_ctzll(rest));
    const uint64_t group = lockstep_lanes_where(at_warp && lanes == mask);
    if ((mask & alive & ~group) == 0) met |= group;
    rest &= ~group;
  }
  return met;
}

// Whether two lanes have each been missing from a warp operation of the other's. All lanes call it as the kernel ends.
extern "C" bool lockstep_have_missed_each_other(uint64_t missed) {
  const uint64_t own = uint64_t{1} << lockstep_lane();
  bool has_missed = false;
  for (uint64_t rest = lockstep_lanes_where(missed != 0); rest != 0; rest &= rest - 1) {
    const int other = __builtin_ctzll(rest);
    has_missed |= (value_in_lane(missed, other) & own) != 0 && (missed >> other & 1) != 0;
  }
  return has_missed;
}

// All lanes call it, even those that have ended. A barrier's vote and a warp operation's operand are both in `value`.
extern "C" Turn lockstep_next_turn(bool has_ended, bool at_barrier, bool at_warp, bool is_vote, uint64_t lanes,
                                   uint32_t value, unsigned source, bool exchanges, bool counts_votes) {
  const uint64_t alive = lockstep_lanes_where(!has_ended), arrived = lockstep_lanes_where(at_barrier);
  if (alive == 0) return {0, 0, 1, 0};
  if (arrived == alive) {
    if (!counts_votes) wait_for_block();
    return {counts_votes ? lockstep_barrier(at_barrier && value != 0) : 0, 0, 0, 0};
  }
  const uint64_t met = lanes_that_have_met(at_warp, lanes, alive);
  const uint64_t held = (arrived | lockstep_lanes_where(at_warp)) & ~met;
  lockstep_synchronize(0);
  uint64_t result = 0;
  if (exchanges) {
    const uint64_t votes = lockstep_lanes_where(at_warp && value != 0);
    const uint32_t moved = lockstep_read_lane(0, value, source);
    result = is_vote ? votes : moved;
  }
  return {result, static_cast<unsigned>(held >> lockstep_lane() & 1), held == alive, held == alive};
}
