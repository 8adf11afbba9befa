// Lets the warps of a group take turns in a loop, a few trips each, so that together they walk memory in order, or so
// that one that spins lets the others run.
//
// This works on vector code, where a whole warp pauses with its masks as ordinary values, so no lane can tell.
#pragma once

#include "frame.hpp"

namespace lockstep::detail::simd {

// The loop over a group's warps round one region.
struct WarpLoop {
  BasicBlock* start;   // Ends in a branch to `header`.
  BasicBlock* header;  // Finds the warp's frame, and branches to the region's code.
  BasicBlock* latch;   // Ends in a branch back to `header`, or on.
  Value* frame;
  SmallVector<BasicBlock*> turn_taking;  // Headers of loops in the region's code.

  // Given if the warp loop runs in rounds already, and passes over warps that have nothing to do.
  struct Rounds {
    Frame::Field place;  // Zero at first.
    AllocaInst* has_paused;
  };
  std::optional<Rounds> rounds;
  bool has_tiles = false;
};

// The warp loop must have no phis: what it carries is still in memory.
void take_turns(const WarpLoop& warps, Frame& frame);

}  // namespace lockstep::detail::simd
