// Chooses how a launch's threads lie in vectors.
#pragma once

#include <vector>

#include "../runtime/grid.hpp"
#include "compiler/entry_points.hpp"

namespace lockstep::detail::simd {

// Null if the launch is for fibers.
const Variant* choose_variant(const Grid& grid);

// The warps of `blocks` neighbouring blocks: one block after another, or `across` all of them row by row, which is the
// order of an image in memory.
std::vector<Warp> lay_out_warps(Layout layout, dim3 threads, unsigned blocks, bool across);

}  // namespace lockstep::detail::simd
