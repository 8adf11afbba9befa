// Finds the loads, or the stores, with which each thread goes through neighbouring elements of its own.
#pragma once

#include "shapes.hpp"

namespace lockstep::detail::simd {

// Each lane's share of a run is moved in pieces of this size.
inline constexpr unsigned piece_bytes = 16;

// Its accesses have one size and one affine shape, fill at least a piece, and may all be made at one place.
struct Run {
  SmallVector<const Instruction*> accesses;  // By address.
  const Instruction* place;                  // The first of the loads, or the last of the stores.
};

SmallVector<Run, 0> find_runs(const BasicBlock& block, const Shapes& shapes);

}  // namespace lockstep::detail::simd
