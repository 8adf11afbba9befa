// The fiber engine. A block's threads run as a plain loop; when one has to wait it is parked with its fiber, and the
// loop goes on in a new one. A kernel that never waits never switches.
#include "engine.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "../../common/frontend/named_barriers.hpp"
#include "../../common/frontend/synchronization.hpp"
#include "../runtime/shared_memory.hpp"
#include "block.hpp"
#include "compiler/entry_points.hpp"
#include "faults.hpp"
#include "switcher.hpp"

namespace lockstep::detail {
namespace fibers {
namespace {

// All engines together keep to about a quarter of Linux's default number of mappings.
constexpr unsigned stacks_per_process = 8192;

// A thread lets the others run after so many looks at memory that may have changed.
constexpr unsigned idleness_per_turn = 64;

class FiberEngine;
LOCKSTEP_PER_WORKER FiberEngine* engine = nullptr;

class FiberEngine final : public GuardedEngine {
 public:
  explicit FiberEngine(unsigned engine_count)
      : switcher_(std::clamp(stacks_per_process / engine_count, 2u, max_block_threads), [] { engine->run_fiber(); }) {}

  cudaError_t run(const Grid& grid, uint64_t first, uint64_t end, const std::atomic<bool>& stop) override {
    stop_ = &stop;
    blocks_left_ = end - first;
    has_parked_ = false;
    const uint64_t row = first / grid.blocks.x;
    blockIdx = {static_cast<unsigned>(first % grid.blocks.x), static_cast<unsigned>(row % grid.blocks.y),
                static_cast<unsigned>(row / grid.blocks.y)};
    threadIdx = {0, 0, 0};
    return enter(grid, nullptr);
  }

  uint64_t cut_short() override { return std::exchange(blocks_left_, 1) - 1; }

  cudaError_t run_vectorised(const Grid& grid, const std::function<void()>& blocks) override {
    return enter(grid, &blocks);
  }

  unsigned barrier(bool vote) {
    const unsigned thread = prepare_to_park();
    block_.wait_at_barrier(thread, vote);
    park(thread);
    return block_.barrier_result();
  }

  uint64_t warp_call(const WarpRequest& request) {
    const unsigned thread = prepare_to_park();
    block_.wait_for_warp(thread, request);
    park(thread);
    return block_.warp_result(thread);
  }

  void yield() {
    count_idleness(idleness_per_turn);
    take_turns();
  }

  void take_turns() {
    if (vectorised_ != nullptr || block_size() == 1) return;
    const unsigned thread = prepare_to_park();
    block_.yield(thread);
    park(thread);
  }

  // A thread that sees the same value again is most likely waiting. One that sees new values may be, too.
  void poll(uint64_t seen) {
    if (vectorised_ != nullptr) return;
    // A warp's lanes store, pass a fence, and one of them releases a lock. All the stores must come first: in one turn
    // the other lanes reach theirs, and in the next they make those that are volatile.
    for (int turn = 0; seen == nothing_seen && has_parked_ && turn < 2; ++turn) take_turns();
    const unsigned idleness =
        std::exchange(last_seen_, seen) == seen && seen != nothing_seen ? idleness_per_turn / 2 : 1;
    count_idleness(idleness);
    if (std::exchange(polling_thread_, thread_number()) != thread_number()) thread_idleness_ = 0;
    thread_idleness_ += idleness;
    if (thread_idleness_ < idleness_per_turn) return;
    thread_idleness_ = 0;
    take_turns();
  }

  [[noreturn]] void end_thread() {
    prepare_to_park();
    thread_was_parked = true;
    go_on();
    std::abort();
  }

  [[noreturn]] void abandon(cudaError_t error) {
    status_ = error;
    switcher_.leave();
  }

 private:
  struct Thread {
    Fiber fiber;
    uint3 index;
  };

  static unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }

  static unsigned thread_number() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

  // The order of a block's threads must not depend on what the worker has run before.
  void begin_block() {
    block_idleness_ = thread_idleness_ = last_seen_ = 0;
    named_barriers::are_stale = true;
  }

  void count_idleness(unsigned idleness) {
    block_idleness_ += idleness;
    if (block_idleness_ < simd::yields_per_note * idleness_per_turn * block_size()) return;
    block_idleness_ = 0;
    note_spinning();
  }

  cudaError_t enter(const Grid& grid, const std::function<void()>* vectorised) {
    report_faults_on_this_thread([](const void* address) {
      return Fault{engine->switcher_.is_overflow(address), engine->vectorised_ != nullptr};
    });
    grid_ = &grid;
    vectorised_ = vectorised;
    status_ = cudaSuccess;
    gridDim = grid.blocks;
    blockDim = grid.threads;
    wavefront::size = grid.wavefront_lanes;

    forget_shared_variables();
    begin_block();
    engine = this;
    running_kernel = grid.kernel;
    running_grid = &grid;
    if (!switcher_.enter()) {
      std::fprintf(stderr, "lockstep: kernel '%s': no memory for a thread's stack.\n", grid.kernel->name);
      status_ = cudaErrorLaunchOutOfResources;
    }
    running_kernel = nullptr;
    engine = nullptr;
    return status_;
  }

  void run_fiber() {
    if (vectorised_ != nullptr) {
      (*vectorised_)();
      switcher_.leave();
    }
    for (;;) {
      thread_was_parked = false;
      grid_->kernel->run_threads(grid_->arguments);
      go_on();
    }
  }

  // Comes back only if no thread of the block has parked, and this fiber is to run the next block.
  void go_on() {
    if (has_parked_) {
      if (!thread_was_parked) block_.mark_started(block_size());
      // Only the last thread to return comes back from this.
      run_next(nullptr);
    }
    if (!begin_next_block()) switcher_.leave();
    // A new fiber takes the first stack, so that the next block's threads each find theirs free.
    if (std::exchange(has_parked_, false)) switcher_.switch_to(nullptr, nullptr);
  }

  bool begin_next_block() {
    if (--blocks_left_ == 0 || stop_->load(std::memory_order_relaxed)) return false;
    if (++blockIdx.x == gridDim.x) {
      blockIdx.x = 0;
      if (++blockIdx.y == gridDim.y) {
        blockIdx.y = 0;
        ++blockIdx.z;
      }
    }
    threadIdx = {0, 0, 0};
    begin_block();
    return true;
  }

  unsigned prepare_to_park() {
    if (thread_was_parked) return running_;
    if (!has_parked_) block_.begin(block_size(), wavefront::size);
    has_parked_ = true;
    const unsigned thread = thread_number();
    block_.mark_started(thread + 1);
    threads_[thread].index = threadIdx;
    // Where the loop goes on.
    unstarted_ = threadIdx;
    if (++unstarted_.x == blockDim.x) {
      unstarted_.x = 0;
      if (++unstarted_.y == blockDim.y) unstarted_ = {0, 0, unstarted_.z + 1};
    }
    return thread;
  }

  void park(unsigned thread) { run_next(&threads_[thread].fiber); }

  void run_next(Fiber* from) {
    Block::Step step = block_.next();
    // The checker reports what went wrong, and the run goes on to find more.
    if (step.action == Block::Action::deadlock && grid_->watch != nullptr) step = block_.break_deadlock();
    if (step.action == Block::Action::resume) {
      Thread& thread = threads_[step.thread];
      running_ = step.thread;
      threadIdx = thread.index;
      thread_was_parked = true;
      if (&thread.fiber != from) switcher_.switch_to(from, &thread.fiber);
    } else if (step.action == Block::Action::start) {
      threadIdx = unstarted_;
      switcher_.switch_to(from, nullptr);
    } else if (step.action == Block::Action::deadlock) {
      report_deadlock();
      abandon(cudaErrorLaunchFailure);
    }
  }

  __attribute__((noinline)) void report_deadlock() const {
    std::fprintf(stderr,
                 "lockstep: kernel '%s', block (%u, %u, %u): its barriers can never complete: %s. Every thread in a "
                 "mask must reach the warp operation, or return.\n",
                 grid_->kernel->name, blockIdx.x, blockIdx.y, blockIdx.z, block_.describe_deadlock().c_str());
  }

  Switcher switcher_;
  const Grid* grid_ = nullptr;
  const std::function<void()>* vectorised_ = nullptr;
  const std::atomic<bool>* stop_ = nullptr;
  uint64_t blocks_left_ = 0;
  cudaError_t status_ = cudaSuccess;
  bool has_parked_ = false;  // Until a thread of the block has, block_ is not set up.
  unsigned running_ = 0;     // If thread_was_parked.
  unsigned block_idleness_ = 0, thread_idleness_ = 0, polling_thread_ = 0;
  uint64_t last_seen_ = 0;
  uint3 unstarted_{};
  Block block_;
  std::array<Thread, max_block_threads> threads_{};
};

[[noreturn]] void called_outside_kernel() {
  std::fputs("lockstep: host code called a barrier, a warp operation or __trap, which only kernels may.\n", stderr);
  std::abort();
}

FiberEngine& current_engine() {
  if (engine == nullptr) called_outside_kernel();
  return *engine;
}

}  // namespace
}  // namespace fibers

using fibers::current_engine;
using fibers::WarpCall;

std::unique_ptr<fibers::GuardedEngine> fibers::make_fiber_engine(unsigned engine_count) {
  return std::make_unique<fibers::FiberEngine>(engine_count);
}

void fibers::end_running_thread() { current_engine().end_thread(); }

uint64_t fibers::active_lanes_at(const void* place) {
  return current_engine().warp_call({WarpCall::active_lanes, 0, reinterpret_cast<uintptr_t>(place), 0});
}

void abandon_block(cudaError_t error) { current_engine().abandon(error); }

unsigned barrier(bool vote) { return current_engine().barrier(vote); }

void yield() { current_engine().yield(); }

uint64_t wavefront::ballot(uint64_t lanes, bool predicate) {
  return current_engine().warp_call({WarpCall::ballot, 0, lanes, predicate});
}

uint32_t wavefront::read_lane(uint64_t lanes, uint32_t value, unsigned source_lane) {
  return current_engine().warp_call({WarpCall::read_lane, source_lane & (size - 1), lanes, value});
}

void wavefront::synchronize(uint64_t lanes) { current_engine().warp_call({WarpCall::synchronize, 0, lanes, 0}); }

uint64_t wavefront::active_lanes() { return fibers::active_lanes_at(__builtin_return_address(0)); }

// See compiler/cpu/lower/turns.cpp. A device variable's constructor runs outside any kernel.
extern "C" void lockstep_poll(uint64_t seen) {
  if (fibers::engine != nullptr) fibers::engine->poll(seen);
}

extern "C" void lockstep_take_turns() {
  if (fibers::engine != nullptr) fibers::engine->take_turns();
}

// The passes call this where they know the order of the places. See compiler/cpu/prepare/reconvergence.cpp.
extern "C" uint64_t lockstep_active_lanes_at(uint64_t rank) {
  return current_engine().warp_call({WarpCall::active_lanes, 0, rank, 0});
}

}  // namespace lockstep::detail
