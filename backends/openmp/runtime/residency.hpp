// Lets the blocks of a grid wait for each other, as they may on a GPU that holds them at once.
//
// A worker runs one block at a time. When blocks spin and none ends for a while, the launch gets helpers: threads of
// its own, which take the blocks that nobody has begun.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

#include "crowd.hpp"

namespace lockstep::detail::runtime {

// How many blocks of this size an H100 holds at once, if they need little else.
unsigned most_resident_blocks(dim3 threads);

// Whether the grid has several blocks, and its kernel may spin.
bool may_need_residency(const Grid& grid);

// Calls `sleep`, in which the calling thread's block leaves its core to the others.
void sleep_in_block(const std::function<void()>& sleep);

// What the threads that run one launch share.
class Residency {
 public:
  // The units of `task` are the grid's blocks.
  Residency(const Grid& grid, Task& task);

  // Runs claimed blocks. If the launch has helpers, goes on with other blocks until none is left, and outlasts them.
  cudaError_t run(uint64_t first, uint64_t end, Engine& engine, const std::atomic<bool>& stop);

  class Resident;

 private:
  void run_blocks(uint64_t first, uint64_t end, Engine& engine, const std::atomic<bool>& stop, bool is_helper);
  void run_remaining_blocks(Engine& engine, const std::atomic<bool>& stop, bool is_helper);
  void give_back(uint64_t first, uint64_t end);
  std::optional<uint64_t> take_block();
  void rest(bool is_helper);
  void end_rests();
  bool watch_progress(Clock::time_point now, const std::atomic<bool>& stop);
  void start_helpers(const std::atomic<bool>& stop);
  uint64_t blocks_left() const { return task_.units - task_.claimed + given_back_count_; }

  const Grid& grid_;
  Task& task_;
  Crowd crowd_;
  std::atomic<cudaError_t> status_{cudaSuccess};
  std::atomic<bool> has_helpers_{false};
  std::atomic<unsigned> resting_{0};
  std::atomic<size_t> given_back_count_{0};
  std::atomic<Clock::time_point> next_look_{Clock::time_point()};

  std::mutex mutex_;  // For all that follows.
  std::condition_variable needed_;
  std::vector<std::thread> helpers_;
  unsigned live_helpers_ = 0;
  std::set<uint64_t> given_back_;  // Claimed in a batch with a block that spins.
  uint64_t seen_ended_ = UINT64_MAX;
  Clock::time_point stalled_since_;
  bool was_refused_ = false;  // A thread, by the system.
};

}  // namespace lockstep::detail::runtime
