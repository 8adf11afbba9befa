#include "plan.hpp"

#include <algorithm>
#include <tuple>

namespace lockstep::detail::simd {
namespace {

// Fewer threads than this run faster one after another than in a vector that is nearly empty.
constexpr unsigned fewest_independent_threads = 5;

unsigned size_of(dim3 block) { return block.x * block.y * block.z; }

unsigned pieces(unsigned length, unsigned piece) { return (length + piece - 1) / piece; }

// A linear layout sees every block as one row.
dim3 extent_in(Layout layout, dim3 block) { return layout.fit == Fit::linear ? dim3(size_of(block)) : block; }

bool holds_true_warps(Layout layout, dim3 block) {
  block = extent_in(layout, block);
  if (layout.lanes() < warpSize) return false;
  if (layout.row_lanes >= warpSize) return block.x % warpSize == 0 || size_of(block) == block.x;
  return block.x == layout.row_lanes && (block.y * block.x % warpSize == 0 || block.z == 1);
}

// Lanes, idle ones included. Rows that are not known to be contiguous count double.
unsigned cost_of(Layout layout, dim3 block) {
  block = extent_in(layout, block);
  const unsigned vectors = pieces(block.x, layout.row_lanes) * pieces(block.y, layout.rows) * block.z;
  return vectors * layout.lanes() * (layout.fit == Fit::linear ? 2 : 1);
}

bool is_small(dim3 blocks, dim3 threads) { return uint64_t{blocks.x} * threads.x <= small_grid_threads; }

}  // namespace

const Variant* choose_variant(const Grid& grid) {
  const CompiledKernel* kernel = grid.kernel->compiled;
  if (kernel == nullptr) return nullptr;
  const auto has = [&](Trait trait) { return (kernel->traits & trait) != 0; };
  // Vector code knows only warps of 32 lanes.
  if (grid.wavefront_lanes != warpSize && has(needs_true_warps)) return nullptr;
  const dim3 block = grid.threads;
  const bool is_independent = has(independent_blocks) && !has(needs_true_warps);
  if (size_of(block) < (is_independent ? fewest_independent_threads : 2)) return nullptr;
  if (has(needs_small_grid) && !is_small(grid.blocks, block)) return nullptr;

  const Variant* best = nullptr;
  // Code that shares memory may rely on lock step without saying so.
  const auto rank = [&](Layout layout) {
    return std::pair(has(uses_shared_memory) && !holds_true_warps(layout, block), cost_of(layout, block));
  };
  for (const Variant* variant = kernel->variants; variant != kernel->variants + kernel->variant_count; ++variant) {
    const Layout layout = variant->layout;
    if (layout.fit == Fit::aligned && block.x % layout.row_lanes != 0) continue;
    if (has(needs_true_warps) && !holds_true_warps(layout, block)) continue;
    if (best == nullptr || rank(layout) < rank(best->layout)) best = variant;
  }
  return best;
}

std::vector<Warp> lay_out_warps(Layout layout, dim3 block, unsigned blocks, bool across) {
  block = extent_in(layout, block);
  std::vector<Warp> warps;
  for (unsigned z = 0; z < block.z; ++z) {
    for (unsigned y = 0; y < block.y; y += layout.rows) {
      for (unsigned index = 0; index < blocks; ++index) {
        for (unsigned x = 0; x < block.x; x += layout.row_lanes) {
          const uint64_t row = ~uint64_t{0} >> (64 - std::min(layout.row_lanes, block.x - x));
          uint64_t lanes = 0;
          for (unsigned i = 0; i < std::min(layout.rows, block.y - y); ++i) lanes |= row << (i * layout.row_lanes);
          warps.push_back({{x, y, z}, index, lanes});
        }
      }
    }
  }
  const auto place = [](const Warp& warp) {
    return std::tie(warp.block, warp.thread[2], warp.thread[1], warp.thread[0]);
  };
  if (!across) std::sort(warps.begin(), warps.end(), [&](const Warp& a, const Warp& b) { return place(a) < place(b); });
  return warps;
}

}  // namespace lockstep::detail::simd
