// The interface between the runtime and an engine: run some blocks of a launch on the calling thread.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "../device/file.hpp"
#include "../include/driver_types.h"
#include "compiler/entry_points.hpp"

namespace lockstep::detail {

inline constexpr unsigned max_block_threads = 1024;
inline constexpr size_t default_shared_limit = size_t{48} << 10;
inline constexpr size_t max_shared_bytes = size_t{227} << 10;
inline constexpr size_t max_thread_stack_bytes = size_t{512} << 10;

namespace runtime {
class Watch;
struct Parent;
}  // namespace runtime

struct Grid {
  const Kernel* kernel;
  const simd::CompiledKernel* compiled;  // Its vector code for such blocks, or null.
  const void* arguments;
  dim3 blocks;
  dim3 threads;
  unsigned wavefront_lanes;
  size_t dynamic_shared_bytes = 0;
  runtime::Watch* watch = nullptr;  // The checker's.
  int device = 0;
  runtime::Parent* parent = nullptr;        // Takes the launches that its threads make.
  mutable bool has_reported_fault = false;  // Changed atomically.

  uint64_t block_count() const { return uint64_t{blocks.x} * blocks.y * blocks.z; }
};

// Used by one thread at a time.
class Engine {
 public:
  virtual ~Engine() = default;

  // Runs the blocks numbered from `first` up to `end`, x fastest, until `stop` is set. A failure has been reported on
  // standard error.
  virtual cudaError_t run(const Grid& grid, uint64_t first, uint64_t end, const std::atomic<bool>& stop) = 0;

  // From inside a block: makes `run` begin no other, and tells how many that leaves.
  virtual uint64_t cut_short() = 0;
};

// `engine_count` tells how many share the process's resources.
std::unique_ptr<Engine> make_engine(unsigned engine_count);

// The kernel that the calling thread is inside, if any.
extern LOCKSTEP_PER_WORKER const Kernel* running_kernel;
extern LOCKSTEP_PER_WORKER const Grid* running_grid;

struct Span {
  const char *begin, *end;

  bool holds(const void* address) const { return address >= begin && address < end; }
};

// Where the vectorised kernel that the calling thread last ran keeps its threads' variables.
extern LOCKSTEP_PER_WORKER Span vector_frames;

// Ends the block that the calling thread is inside, and with it the launch.
[[noreturn]] void abandon_block(cudaError_t error);

// An engine calls this now and then while threads of its block spin, perhaps for another block. See residency.hpp.
void note_spinning() LOCKSTEP_NAMED(note_spinning);

// Makes later launches run on wavefronts of 32 or 64 lanes. With 64, the warp layer does what it does on an AMD GPU.
void set_wavefront_lanes(unsigned lanes);

}  // namespace lockstep::detail
