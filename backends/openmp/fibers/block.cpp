#include "block.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

namespace lockstep::detail::fibers {
namespace {

constexpr unsigned warp_calls_per_turn = 1024, most_rounds_waited = 64;

template <class Visit>
void for_each_lane(uint64_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(__builtin_ctzll(lanes)));
}

template <class Predicate>
uint64_t lanes_where(uint64_t lanes, Predicate predicate) {
  uint64_t chosen = 0;
  for_each_lane(lanes, [&](unsigned lane) { chosen |= uint64_t{predicate(lane)} << lane; });
  return chosen;
}

// The waiting lanes that make the same call as the first of them, with the same lanes.
uint64_t first_group(uint64_t waiting, const WarpRequest* requests) {
  const WarpRequest& first = requests[__builtin_ctzll(waiting)];
  return lanes_where(
      waiting, [&](unsigned lane) { return requests[lane].call == first.call && requests[lane].lanes == first.lanes; });
}

// The lanes whose partners have all arrived, or returned.
uint64_t complete_groups(uint64_t waiting, uint64_t alive, const WarpRequest* requests) {
  uint64_t complete = 0;
  while (waiting != 0) {
    const WarpRequest& first = requests[__builtin_ctzll(waiting)];
    const uint64_t group = first_group(waiting, requests);
    if (first.call != WarpCall::active_lanes && (first.lanes & alive & ~group) == 0) complete |= group;
    waiting &= ~group;
  }
  return complete;
}

// Lanes at one call that disagree about its mask are in error, but a GPU carries on.
uint64_t complete_despite_masks(uint64_t waiting, uint64_t alive, const WarpRequest* requests) {
  const WarpCall call = requests[__builtin_ctzll(waiting)].call;
  const uint64_t group = lanes_where(waiting, [&](unsigned lane) { return requests[lane].call == call; });
  const uint64_t lacking =
      lanes_where(group, [&](unsigned lane) { return (requests[lane].lanes & alive & ~group) != 0; });
  return lacking == 0 ? group : 0;
}

// As on hardware, a ballot holds the votes of all lanes that run together, and an absent lane reads as zero.
void exchange(uint64_t lanes, WarpRequest* requests) {
  uint64_t votes = 0;
  uint64_t values[64];
  for_each_lane(lanes, [&](unsigned lane) {
    values[lane] = requests[lane].value;
    if (requests[lane].call == WarpCall::ballot) votes |= values[lane] << lane;
  });
  for_each_lane(lanes, [&](unsigned lane) {
    WarpRequest& request = requests[lane];
    const bool present = (lanes >> request.source_lane & 1) != 0;
    request.value = request.call == WarpCall::ballot ? votes : present ? values[request.source_lane] : 0;
  });
}

}  // namespace

void Block::begin(unsigned threads, unsigned wavefront_lanes) {
  threads_ = threads;
  lane_bits_ = __builtin_ctz(wavefront_lanes);
  wavefront_count_ = (threads + wavefront_lanes - 1) >> lane_bits_;
  started_ = cursor_ = votes_ = warp_calls_ = 0;
  std::fill_n(wavefronts_.begin(), wavefront_count_, Wavefront{});
}

void Block::complete_warp_calls(Wavefront& wavefront, WarpRequest* requests) {
  const uint64_t waiting = wavefront.at_warp_call;
  const uint64_t alive = waiting | wavefront.at_barrier | wavefront.yielded;
  uint64_t complete = complete_groups(waiting, alive, requests);
  if (complete == 0) {
    // Asked last, when no more lanes can come.
    const uint64_t asking =
        lanes_where(waiting, [&](unsigned lane) { return requests[lane].call == WarpCall::active_lanes; });
    if (asking != 0) {
      // Lanes that have only yielded may be on their way here, or may be waiting for these.
      if (wavefront.yielded != 0 && ++wavefront.rounds_waited < most_rounds_waited) return;
      wavefront.rounds_waited = 0;
      // The earliest place goes first, since its lanes may yet come to the others.
      uint64_t place = UINT64_MAX;
      for_each_lane(asking, [&](unsigned lane) { place = std::min(place, requests[lane].lanes); });
      wavefront.ready = lanes_where(asking, [&](unsigned lane) { return requests[lane].lanes == place; });
      for_each_lane(wavefront.ready, [&](unsigned lane) { requests[lane].value = wavefront.ready; });
      wavefront.at_warp_call &= ~wavefront.ready;
      return;
    }
    if (wavefront.yielded == 0) complete = complete_despite_masks(waiting, alive, requests);
  }
  exchange(complete, requests);
  wavefront.ready = complete;
  wavefront.at_warp_call &= ~complete;
}

Block::Step Block::next_when_none_ready() {
  for (;;) {
    Wavefront& wavefront = wavefronts_[cursor_];
    if (started_ < std::min(threads_, (cursor_ + 1) << lane_bits_)) return {Action::start, started_};
    if (wavefront.ready == 0 && wavefront.at_warp_call != 0) {
      complete_warp_calls(wavefront, &requests_[cursor_ << lane_bits_]);
      // A warp may spin through votes and shuffles on a lock that another holds.
      if (wavefront.at_warp_call == 0 && ++warp_calls_ % warp_calls_per_turn == 0)
        wavefront.yielded |= std::exchange(wavefront.ready, 0);
    }
    if (wavefront.ready != 0) return next();
    if (++cursor_ < wavefront_count_) continue;
    cursor_ = 0;
    const Action action = end_round();
    if (action != Action::resume) return {action, 0};
  }
}

// Every thread has started, and none is ready.
Block::Action Block::end_round() {
  const auto begin = wavefronts_.begin();
  const auto end = begin + wavefront_count_;
  auto any = [&](uint64_t Wavefront::* set) {
    return std::any_of(begin, end, [&](const Wavefront& wavefront) { return wavefront.*set != 0; });
  };
  auto release = [&](uint64_t Wavefront::* set) {
    std::for_each(begin, end, [&](Wavefront& wavefront) { wavefront.ready = std::exchange(wavefront.*set, 0); });
    return Action::resume;
  };
  if (any(&Wavefront::yielded)) return release(&Wavefront::yielded);
  if (any(&Wavefront::at_warp_call)) return Action::deadlock;
  if (!any(&Wavefront::at_barrier)) return Action::finish;
  barrier_result_ = std::exchange(votes_, 0);
  return release(&Wavefront::at_barrier);
}

Block::Step Block::break_deadlock() {
  while (wavefronts_[cursor_].at_warp_call == 0) ++cursor_;
  Wavefront& wavefront = wavefronts_[cursor_];
  WarpRequest* const requests = &requests_[cursor_ << lane_bits_];
  wavefront.ready = first_group(wavefront.at_warp_call, requests);
  wavefront.at_warp_call &= ~wavefront.ready;
  exchange(wavefront.ready, requests);
  return next();
}

std::string Block::describe_deadlock() const {
  unsigned index = 0;
  while (wavefronts_[index].at_warp_call == 0) ++index;
  const Wavefront& wavefront = wavefronts_[index];
  const unsigned base = index << lane_bits_;
  const unsigned lane = __builtin_ctzll(wavefront.at_warp_call);
  const WarpRequest& request = requests_[base + lane];
  const uint64_t absent = request.lanes & (wavefront.at_warp_call | wavefront.at_barrier) &
                          ~first_group(wavefront.at_warp_call, &requests_[base]);
  const unsigned other = __builtin_ctzll(absent);
  const char* call = request.call == WarpCall::ballot      ? "a vote"
                     : request.call == WarpCall::read_lane ? "a shuffle"
                                                           : "__syncwarp";
  std::ostringstream text;
  text << "thread " << base + lane << " waits at " << call << " with mask 0x" << std::hex
       << static_cast<uint32_t>(request.lanes >> (lane & 32)) << std::dec << " for thread " << base + other
       << ", which waits at "
       << ((wavefront.at_barrier >> other & 1) != 0 ? "__syncthreads" : "another warp operation");
  return text.str();
}

}  // namespace lockstep::detail::fibers
