#include "plan.hpp"

#include <algorithm>
#include <tuple>

#include "compiler/variants.hpp"

namespace lockstep::detail::simd {
namespace {

bool is_small(dim3 blocks, dim3 threads) { return uint64_t{blocks.x} * threads.x <= small_grid_threads; }

}  // namespace

const Variant* choose_variant(const Grid& grid) {
  const CompiledKernel* kernel = grid.compiled;
  if (kernel == nullptr) return nullptr;
  const auto has = [&](Trait trait) { return (kernel->traits & trait) != 0; };
  // Vector code knows only warps of 32 lanes.
  if (grid.wavefront_lanes != warpSize && has(needs_true_warps)) return nullptr;
  const dim3 block = grid.threads;
  if (has(needs_small_grid) && !is_small(grid.blocks, block)) return nullptr;
  return best_for_block(kernel->variants, kernel->variant_count, kernel->traits, {block.x, block.y, block.z});
}

std::vector<Warp> lay_out_warps(Layout layout, dim3 threads, unsigned blocks, bool across) {
  const Extent block = extent_in(layout, {threads.x, threads.y, threads.z});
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
