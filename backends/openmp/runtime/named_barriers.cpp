#include "../device/named_barriers.hpp"

#include <algorithm>
#include <array>

#include "lifetime.hpp"

namespace lockstep::detail::named_barriers {

LOCKSTEP_PER_WORKER bool are_stale = true;

namespace {

struct Barrier {
  unsigned phase = 0, threads = 0, votes = 0;
  uint32_t warps = 0;
  // Other warps may go through more phases before one that waits gets its turn.
  std::array<uint16_t, 32> past_votes{};

  void end_phase() {
    past_votes[phase++ % past_votes.size()] = votes;
    threads = votes = warps = 0;
  }
};

struct Barriers {
  std::array<Barrier, 16> all;
  std::array<uint8_t, 32> ended_lanes{};
  uint32_t live_warps = 0;
};

LOCKSTEP_PER_WORKER Barriers* own_barriers = nullptr;

unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }

Barriers& barriers() {
  if (!are_stale) return *own_barriers;
  are_stale = false;
  own_barriers = &per_thread<Barriers>();
  *own_barriers = {};
  own_barriers->live_warps = UINT32_MAX >> (32 - (block_size() + 31) / 32);
  return *own_barriers;
}

Barrier& barrier(unsigned number) { return barriers().all[number % 16]; }

bool lacks_none(const Barrier& barrier) { return barrier.warps != 0 && (barriers().live_warps & ~barrier.warps) == 0; }

}  // namespace

unsigned arrive(unsigned number, unsigned threads, unsigned warp, unsigned votes) {
  Barrier& own = barrier(number);
  const unsigned phase = own.phase;
  own.threads += 32;
  own.votes += votes;
  own.warps |= uint32_t{1} << warp;
  if (own.threads >= threads || lacks_none(own)) own.end_phase();
  return phase;
}

int votes_at(unsigned number, unsigned phase) {
  const Barrier& own = barrier(number);
  return own.phase == phase ? -1 : own.past_votes[phase % own.past_votes.size()];
}

void leave(unsigned warp) {
  Barriers& block = barriers();
  if (++block.ended_lanes[warp] < std::min(32U, block_size() - 32 * warp)) return;
  block.live_warps &= ~(uint32_t{1} << warp);
  for (Barrier& each : block.all) {
    if (lacks_none(each)) each.end_phase();
  }
}

const void* identity(unsigned number) { return &barrier(number); }

}  // namespace lockstep::detail::named_barriers
