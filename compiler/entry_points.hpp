// What the plugin makes of a kernel, and how the runtime calls it. The plugin spells these layouts out in IR.
#pragma once

#include <cstdint>

namespace lockstep::detail::simd {

// The threads that run as one vector.
struct Warp {
  uint32_t thread[3];  // Of its first lane. In a linear layout, thread[0] counts through the whole block.
  uint32_t block;      // Added to the group's blockIdx.x.
  uint64_t lanes;      // Those that hold a thread.
};

// One block or, where blocks share nothing, several neighbours along x.
struct Group {
  uint32_t block_index[3];
  uint32_t block_size[3];
  uint32_t grid_size[3];
  uint32_t warp_count;
  const Warp* warps;
};

enum class Fit : uint32_t {
  padded,   // Any block. Lanes past the end of a row are idle.
  aligned,  // Blocks whose width is a multiple of a row.
  linear,   // Any block, its threads taken in order whatever row they are in.
};

// How threads lie in a vector: `rows` of the block, and `row_lanes` neighbours from each.
struct Layout {
  uint32_t row_lanes;
  uint32_t rows;
  Fit fit;

  unsigned lanes() const { return row_lanes * rows; }
};

struct Variant {
  // `frames` holds `frame_bytes` for each warp, or for one if the kernel lacks the trait frame_per_warp.
  void (*run)(const void* arguments, const Group* group, void* frames, void* shared, void* dynamic_shared);
  Layout layout;
  uint32_t frame_bytes;
};

enum Trait : uint32_t {
  independent_blocks = 1,  // They may run in one group, their warps in any order.
  uses_shared_memory = 2,
  needs_true_warps = 4,  // It has warp operations or volatile accesses, so a vector must hold whole warps.
  frame_per_warp = 8,
  needs_small_grid = 16,  // It assumes that gridDim * blockDim stays within small_grid_threads on each axis.
  scatters = 32,          // Neighbouring lanes touch distant memory, so a block's warps should stay together.
};

inline constexpr uint64_t small_grid_threads = (uint64_t{1} << 31) - (1 << 21);

// Memory for shared variables has this many spare bytes on either side, which idle lanes may read and write back.
inline constexpr uint32_t shared_margin = 2048;

// An engine calls note_spinning after so many yields for each of a block's threads.
inline constexpr uint32_t yields_per_note = 32;

struct CompiledKernel {
  const Variant* variants;  // The best first. None if the kernel could not be vectorised.
  uint32_t variant_count;
  uint32_t traits;
  uint64_t shared_bytes;

  // For fibers, if the kernel spins or relies on lock step: one thread, which lets the others run at such places.
  void (*run_yielding_thread)(const void* arguments);
};

}  // namespace lockstep::detail::simd
