// What the compiler makes of a .cu file, and how the runtime calls it. The passes spell these layouts out in IR.
#pragma once

#include <atomic>
#include <cstddef>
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
  needs_true_warps =
      4,  // It has warp operations, lane numbers or volatile accesses, so a vector must hold whole warps.
  frame_per_warp = 8,
  needs_small_grid = 16,  // It assumes that gridDim * blockDim stays within small_grid_threads on each axis.
  scatters = 32,          // Neighbouring lanes touch distant memory, so a block's warps should stay together.
};

inline constexpr uint64_t small_grid_threads = (uint64_t{1} << 31) - (1 << 21);

// Memory for shared variables has this many spare bytes on either side, which idle lanes may read and write back.
inline constexpr uint32_t shared_margin = 2048;

// An engine calls note_spinning after so many yields for each of a block's threads.
inline constexpr uint32_t yields_per_note = 32;

// The lanes of a warp function pass each value in so many bytes, and at most so many values both ways together.
inline constexpr size_t warp_value_bytes = 256, most_warp_values = 32;

struct LoadedCode;

// A kernel that is vectorised when it is first launched.
struct PostponedKernel {
  const char* code;  // LLVM's bitcode.
  size_t code_bytes;
  const void* const* imports;
  bool contracts;                   // --fmad
  std::atomic<LoadedCode*> loaded;  // The runtime's.
};

struct CompiledKernel {
  const Variant* variants;  // The best first. None if the kernel could not be vectorised, or is postponed.
  uint32_t variant_count;
  uint32_t traits;
  uint64_t shared_bytes;
  PostponedKernel* postponed;
};

// What the library of a postponed kernel exports. It lists every variant, but only one has its function.
struct ResumedKernel {
  const CompiledKernel* kernel;
  const void* const* imports;  // The runtime sets this.
};
inline constexpr const char* resumed_kernel_symbol = "lockstep_resumed_kernel";

}  // namespace lockstep::detail::simd

namespace lockstep::detail {

struct Kernel {
  const char* name;
  const void* stub;  // The address by which the program knows the kernel.

  // The arguments are copied bit by bit into one buffer, each to its offset.
  size_t parameter_count;
  const size_t* parameter_sizes;
  const size_t* parameter_offsets;
  const bool* follows_pointer;  // For each: it is a pointer that the kernel may dereference, or compare with one.
  size_t argument_bytes;
  const char* parameter_types;  // A list in parentheses.

  // Runs the threads of the current block in turn, from threadIdx on. Returns after the last, or after one that was
  // parked, since another fiber has gone on with the rest.
  void (*run_threads)(const void* arguments);

  const simd::CompiledKernel* compiled;  // Null if its file was built for fibers.

  size_t static_shared_bytes;
  unsigned thread_limit;  // From __launch_bounds__, or zero.
  bool is_checked;        // Built with --check.
  bool may_wait;          // For another thread, other than at a barrier.
  uint16_t target;        // A tenth of its file's __CUDA_ARCH__. CUB's host code chooses its tile sizes by this.

  // It reaches the device's runtime or, with -rdc, code that the compiler could not see. See runtime/children.hpp.
  bool may_launch_children;

  const char* mangled_name;
};

enum class VariableSpace : uint32_t { device, constant, managed };

struct DeviceVariable {
  const char* name;
  const void* shadow;  // The host's variable of that name, by which the program knows it. Null if there is none.
  void* storage;       // Device 0's. Every other device has a copy, which the runtime makes on first use.
  size_t bytes;
  VariableSpace space;
  bool has_margins;
};

// With --check, so many unused bytes lie on either side of a device variable, for a stray access to land in.
inline constexpr size_t variable_margin = 256;

struct CompiledFile {
  const Kernel* kernels;
  size_t kernel_count;
  const DeviceVariable* variables;
  size_t variable_count;
  bool has_device_runtime;  // Its device code calls the runtime, as it does to launch a kernel.
};

// A __shared__ variable that has no place in a vectorised kernel's own memory.
struct SharedVariable {
  const char* name;
  size_t bytes;
  size_t alignment;
};

// What a thread tells lockstep_poll when it has passed a fence, and has read no value.
inline constexpr uint64_t nothing_seen = UINT64_MAX;

}  // namespace lockstep::detail
