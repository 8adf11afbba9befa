// The SIMD engine: runs the functions that the plugin has made, and hands any other launch to the fiber engine.
#include <algorithm>
#include <cstdio>
#include <new>
#include <tuple>
#include <utility>

#include "../../common/frontend/named_barriers.hpp"
#include "../fibers/engine.hpp"
#include "../runtime/shared_memory.hpp"
#include "plan.hpp"

namespace lockstep::detail {
namespace simd {
namespace {

// Enough for the runs of memory that a group touches to span whole pages.
constexpr unsigned warps_per_group = 256;
constexpr size_t frame_bytes_per_group = size_t{256} << 10;

// Grows to the largest size asked for, with a margin on either side.
class Workspace {
 public:
  // Null if there is no memory.
  void* reserve(size_t bytes) {
    const size_t needed = (bytes + sizeof(Page) - 1) / sizeof(Page) + 2;
    if (needed > count_) {
      pages_.reset();
      pages_.reset(new (std::nothrow) Page[needed]());
      count_ = pages_ != nullptr ? needed : 0;
    }
    return pages_ != nullptr ? &pages_[1] : nullptr;
  }

 private:
  struct alignas(shared_margin) Page {
    char bytes[shared_margin];
  };

  std::unique_ptr<Page[]> pages_;
  size_t count_ = 0;
};

// Keeps the last answer of lay_out_warps.
class WarpTable {
 public:
  const std::vector<Warp>& get(Layout layout, dim3 block, unsigned blocks, bool across = false) {
    const Key key(layout.row_lanes, layout.rows, layout.fit, block.x, block.y, block.z, blocks, across);
    if (std::exchange(key_, key) != key) warps_ = lay_out_warps(layout, block, blocks, across);
    return warps_;
  }

 private:
  using Key = std::tuple<unsigned, unsigned, Fit, unsigned, unsigned, unsigned, unsigned, bool>;
  Key key_;
  std::vector<Warp> warps_;
};

class SimdEngine final : public Engine {
 public:
  explicit SimdEngine(unsigned engine_count) : fibers_(fibers::make_fiber_engine(engine_count)) {}

  cudaError_t run(const Grid& grid, uint64_t first, uint64_t end, const std::atomic<bool>& stop) override {
    const Variant* variant = choose_variant(grid);
    is_vectorised_ = variant != nullptr;
    if (variant == nullptr) return fibers_->run(grid, first, end, stop);
    const CompiledKernel& kernel = *grid.compiled;
    const size_t warps_per_block = one_block_.get(variant->layout, grid.threads, 1).size();
    const bool keeps_frames = (kernel.traits & frame_per_warp) != 0;
    size_t blocks = (kernel.traits & independent_blocks) != 0 ? warps_per_group / warps_per_block : 1;
    if (keeps_frames) blocks = std::min(blocks, frame_bytes_per_group / (warps_per_block * variant->frame_bytes + 1));
    blocks = std::max<size_t>(blocks, 1);

    const size_t frame_bytes = (keeps_frames ? blocks * warps_per_block : 1) * variant->frame_bytes;
    char* frames = static_cast<char*>(frames_.reserve(frame_bytes));
    if (frames == nullptr) {
      std::fprintf(stderr, "lockstep: kernel '%s': no memory for its threads' variables.\n", grid.kernel->name);
      return cudaErrorLaunchOutOfResources;
    }
    const auto run_groups = [&] {
      vector_frames = {frames, frames + frame_bytes};
      void* shared = reserve_shared(kernel.shared_bytes);
      void* dynamic_shared = dynamic_shared_memory();
      const dim3 size = grid.blocks, threads = grid.threads;
      const uint64_t row = first / size.x;
      Group group{{static_cast<uint32_t>(first % size.x), static_cast<uint32_t>(row % size.y),
                   static_cast<uint32_t>(row / size.y)},
                  {threads.x, threads.y, threads.z},
                  {size.x, size.y, size.z},
                  0,
                  nullptr};
      auto& [x, y, z] = group.block_index;
      blocks_left_ = end - first;
      for (uint64_t previous = 0; blocks_left_ != 0 && !stop.load(std::memory_order_relaxed);) {
        const uint64_t count = std::min<uint64_t>({blocks, blocks_left_, size.x - x});
        blocks_left_ -= count;
        if (std::exchange(previous, count) != count) {
          WarpTable& table = count == 1 ? one_block_ : count == blocks ? whole_group_ : part_of_group_;
          const std::vector<Warp>& warps =
              table.get(variant->layout, threads, count, count > 1 && (kernel.traits & scatters) == 0);
          group.warp_count = warps.size();
          group.warps = warps.data();
        }
        named_barriers::are_stale = true;
        variant->run(grid.arguments, &group, frames, shared, dynamic_shared);
        x += count;
        if (x == size.x) std::tie(x, y, z) = y + 1 < size.y ? std::tuple(0U, y + 1, z) : std::tuple(0U, 0U, z + 1);
      }
    };
    return fibers_->run_vectorised(grid, std::cref(run_groups));
  }

  uint64_t cut_short() override { return is_vectorised_ ? std::exchange(blocks_left_, 0) : fibers_->cut_short(); }

 private:
  std::unique_ptr<fibers::GuardedEngine> fibers_;
  bool is_vectorised_ = false;
  uint64_t blocks_left_ = 0;  // After the running group.
  Workspace frames_;
  WarpTable one_block_, whole_group_, part_of_group_;
};

}  // namespace
}  // namespace simd

std::unique_ptr<Engine> make_engine(unsigned engine_count) { return std::make_unique<simd::SimdEngine>(engine_count); }

// The plugin calls this where lanes that a warp operation named have gone on without it.
extern "C" void lockstep_warp_mismatch(int at_barrier) {
  std::fprintf(
      stderr,
      at_barrier != 0
          ? "lockstep: kernel '%s': its barriers can never complete: a thread waits at __syncwarp, a vote or a "
            "shuffle for one that waits at __syncthreads. Every thread in a mask must reach the warp operation, "
            "or return.\n"
          : "lockstep: kernel '%s': a warp operation's mask names threads that go to another one instead. Give "
            "each its own mask or, if the two are meant to meet, build with --engine=fibers.\n",
      running_kernel->name);
  abandon_block(cudaErrorLaunchFailure);
}

}  // namespace lockstep::detail
