// The threads of one block: who waits for what, and who runs next. Knows nothing of stacks.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "../runtime/grid.hpp"

namespace lockstep::detail::fibers {

enum class WarpCall : uint8_t { ballot, read_lane, synchronize, active_lanes };

struct WarpRequest {
  WarpCall call;
  unsigned source_lane;
  uint64_t lanes;  // Who takes part; for active_lanes, the place of the call.
  uint64_t value;  // The argument, and later the result.
};

class Block {
 public:
  enum class Action { resume, start, finish, deadlock };
  struct Step {
    Action action;
    unsigned thread;
  };

  void begin(unsigned threads, unsigned wavefront_lanes);

  // The threads before `end` have started. Those that wait for nothing have returned.
  void mark_started(unsigned end) { started_ = end; }

  void wait_at_barrier(unsigned thread, bool vote) {
    wavefront_of(thread).at_barrier |= bit_of(thread);
    votes_ += vote;
  }
  void wait_for_warp(unsigned thread, const WarpRequest& request) {
    wavefront_of(thread).at_warp_call |= bit_of(thread);
    requests_[thread] = request;
  }
  void yield(unsigned thread) { wavefront_of(thread).yielded |= bit_of(thread); }

  unsigned barrier_result() const { return barrier_result_; }
  uint64_t warp_result(unsigned thread) const { return requests_[thread].value; }

  // A wavefront runs until none of its lanes can, before the next one does.
  Step next() {
    uint64_t& ready = wavefronts_[cursor_].ready;
    if (ready == 0) return next_when_none_ready();
    const unsigned lane = __builtin_ctzll(ready);
    ready &= ready - 1;
    return {Action::resume, (cursor_ << lane_bits_) + lane};
  }

  std::string describe_deadlock() const;
  // Completes one warp operation without the lanes that it waits for.
  Step break_deadlock();

 private:
  // Sets of lanes.
  struct Wavefront {
    uint64_t ready, at_barrier, at_warp_call, yielded;
    unsigned rounds_waited;  // By lanes that ask which are active, for those that have yielded.
  };

  Wavefront& wavefront_of(unsigned thread) { return wavefronts_[thread >> lane_bits_]; }
  uint64_t bit_of(unsigned thread) const { return uint64_t{1} << (thread & ((1u << lane_bits_) - 1)); }

  Step next_when_none_ready();
  void complete_warp_calls(Wavefront& wavefront, WarpRequest* requests);
  Action end_round();

  unsigned threads_ = 0;
  unsigned lane_bits_ = 0;
  unsigned wavefront_count_ = 0;
  unsigned started_ = 0;
  unsigned cursor_ = 0;
  unsigned votes_ = 0;
  unsigned warp_calls_ = 0;
  unsigned barrier_result_ = 0;
  std::array<Wavefront, max_block_threads / 32> wavefronts_{};
  std::array<WarpRequest, max_block_threads> requests_{};
};

}  // namespace lockstep::detail::fibers
