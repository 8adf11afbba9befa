// What the checker keeps about the block that a worker is running.
#pragma once

#include <algorithm>
#include <map>
#include <utility>

#include "backends/common/frontend/check.hpp"
#include "backends/openmp/fibers/stack.hpp"
#include "launch.hpp"

namespace lockstep::detail::checker {

inline constexpr unsigned most_lanes = 64;

enum class Wait : uint8_t { nothing, barrier, vote, shuffle, warp_barrier };

// Stamps only grow, so those left by an earlier block do no harm.
struct Thread {
  Stamp stamp;       // From its last fence or __syncwarp.
  Stamp warp_stamp;  // From its last __syncwarp.
  Covers covers;
  Knowledge known;
  const void* polled;   // Its last volatile read, which has not acquired yet.
  unsigned idle_steps;  // Strong accesses and fences in a row that changed nothing.
  unsigned polls;       // Atomic updates whose result it has used.

  Wait wait;
  uint64_t lanes;
  const void* waits_at;
  bool meets_anywhere;  // Its barrier is PTX's, which the other threads may reach at other places.
};

// A store that races with another unless it leaves the same value. The checker is called before it is made.
struct Suspect {
  const char* address;  // Null for none.
  const Region* region;
  Record own, other;
  size_t bytes;
  char before[64];
};

struct Worker {
  Worker();
  ~Worker();

  // What every access needs comes first.
  Record identity;  // The running thread's stamp and number.
  unsigned thread = 0;
  unsigned lane_bits = 0;
  Stamp launch_stamp = 0;  // Accesses before it are in order for the whole grid.
  Stamp block_stamp = 0;
  Stamp barrier_stamp = 0;
  Owner owner = 0;
  runtime::DeviceSet device = 0;
  bool locks_cells = false;
  const void* narrowed = nullptr;  // The address of an atomic function of block scope, while that runs.
  Span thread_locals{}, arguments{};
  Launch* launch = nullptr;
  Suspect suspect{};
  // Where it may be about to store.
  std::atomic<const void*> storing{nullptr};

  struct Read {
    const void* address;
    Site site;
  };
  std::array<Read, 16> recent_reads{};  // By address.

  struct VolatileStore {
    const void* address;
    Record record;
  } last_shared_store{};

  // Outside the arena, and found to be in order during this launch. A null region means no checks.
  struct Known {
    Span span;
    Region* region;
  };
  std::array<Known, 16> known_memory{};
  unsigned known_count = 0;

  uint64_t launch_number = 0;
  unsigned thread_count = 0;
  unsigned grid_barriers = 0;
  unsigned at_barrier = 0;
  unsigned first_at_barrier = 0;
  Stamp fenced[2] = {};                 // The latest fence of any thread: near, then far.
  Stamp fenced_before_barrier[2] = {};  // These cover the whole block.
  bool has_looked_back = false;         // The block has made an atomic or volatile load from global memory.
  bool has_knowledge = false;
  Knowledge known;  // By the whole block.

  Region* dynamic_shared = nullptr;
  std::vector<Region*> shared_regions;
  std::map<std::pair<const SharedVariable*, size_t>, Region*>
      shared_variables;  // With the size, should one be unloaded.
  SiteCache sites;
  std::array<Thread, max_block_threads> threads{};
  // A lane's accesses with stamps before warp_order[thread][lane] are in order for that thread.
  Stamp (*warp_order)[most_lanes];

  bool is_private(const void* address) const {
    return thread_locals.holds(address) || fibers::is_on_running_stack(address) || arguments.holds(address);
  }
  Thread& running() { return threads[thread]; }
  unsigned lane() const { return thread & ((1U << lane_bits) - 1); }
  Read& recent_read(const void* address) {
    return recent_reads[reinterpret_cast<uintptr_t>(address) / word_bytes % recent_reads.size()];
  }

  void become(unsigned number) {
    thread = number;
    narrowed = nullptr;
    identity = {std::max(threads[number].stamp, barrier_stamp), number};
  }

  Witness witness(const void* place) const { return {{place}, launch->describe(block_of(owner), thread, true)}; }
};

// Null in host code, and while the checker or the engine is at work.
extern LOCKSTEP_PER_WORKER Worker* watching;

// Waits briefly until no other worker is about to store there. False if one still is.
bool wait_for_stores(const Worker& worker, const void* address);

// For an access that would crash the process.
[[noreturn]] void end_thread_early(Worker& worker);

}  // namespace lockstep::detail::checker
