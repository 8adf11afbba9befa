// Which of a kernel's layouts serves a block. The runtime asks at each launch, and the compiler when it vectorises a
// kernel for one launch.
#pragma once

#include <utility>

#include "entry_points.hpp"

namespace lockstep::detail::simd {

struct Extent {
  unsigned x, y, z;

  unsigned size() const { return x * y * z; }
};

// A linear layout sees every block as one row.
inline Extent extent_in(Layout layout, Extent block) {
  return layout.fit == Fit::linear ? Extent{block.size(), 1, 1} : block;
}

inline bool holds_true_warps(Layout layout, Extent block) {
  constexpr unsigned warp = 32;
  block = extent_in(layout, block);
  if (layout.lanes() < warp) return false;
  if (layout.row_lanes >= warp) return block.x % warp == 0 || block.size() == block.x;
  return block.x == layout.row_lanes && (block.y * block.x % warp == 0 || block.z == 1);
}

// Lanes, idle ones included. Rows that are not known to be contiguous count double.
inline unsigned cost_of(Layout layout, Extent block) {
  const auto pieces = [](unsigned length, unsigned piece) { return (length + piece - 1) / piece; };
  block = extent_in(layout, block);
  const unsigned vectors = pieces(block.x, layout.row_lanes) * pieces(block.y, layout.rows) * block.z;
  return vectors * layout.lanes() * (layout.fit == Fit::linear ? 2 : 1);
}

// Each candidate has a member `layout`. Null if the block is for fibers.
template <class Candidate>
const Candidate* best_for_block(const Candidate* candidates, size_t count, uint32_t traits, Extent block) {
  // Fewer threads than this run faster one after another than in a vector that is nearly empty.
  constexpr unsigned fewest_independent_threads = 5;
  const auto has = [&](Trait trait) { return (traits & trait) != 0; };
  const bool is_independent = has(independent_blocks) && !has(needs_true_warps);
  if (block.size() < (is_independent ? fewest_independent_threads : 2)) return nullptr;

  // Code that shares memory may rely on lock step without saying so.
  const auto rank = [&](Layout layout) {
    return std::pair(has(uses_shared_memory) && !holds_true_warps(layout, block), cost_of(layout, block));
  };
  const Candidate* best = nullptr;
  for (const Candidate* candidate = candidates; candidate != candidates + count; ++candidate) {
    const Layout layout = candidate->layout;
    if (layout.fit == Fit::aligned && block.x % layout.row_lanes != 0) continue;
    if (has(needs_true_warps) && !holds_true_warps(layout, block)) continue;
    if (best == nullptr || rank(layout) < rank(best->layout)) best = candidate;
  }
  return best;
}

}  // namespace lockstep::detail::simd
