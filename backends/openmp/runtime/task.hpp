// Streams, and the work that is queued on them.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "grid.hpp"
#include "topology.hpp"

namespace lockstep::detail::runtime {

using Clock = std::chrono::steady_clock;

struct Stream;
struct StreamAttributes;

// A place in a stream: reached once its first `position` tasks have finished.
struct Point {
  std::shared_ptr<Stream> stream;
  uint64_t position = 0;

  bool reached() const;
  // With no stream, the current one.
  int device() const;
};

// What a task is run with.
struct Runner {
  Engine* engine;  // For kernels.
  const std::atomic<bool>& stop;
  cudaError_t device_error;
};

// Work in units that may run in any order and at once: a kernel's blocks, or the pieces of a copy.
class Task {
 public:
  enum class Kind {
    kernel,
    copy,
    work,  // Host code in the place of a kernel.
    host_function,
    mark,  // Takes no time: waits for `awaited`, if that is set, and then writes `time`, if that is.
  };

  explicit Task(Kind task_kind, uint64_t unit_count = 1) : kind(task_kind), units(unit_count) {}
  virtual ~Task() = default;

  virtual cudaError_t run(uint64_t /*first*/, uint64_t /*end*/, const Runner&) { return cudaSuccess; }
  virtual bool launches(const Kernel&) const { return false; }
  virtual Grid* grid() { return nullptr; }  // If it is one launch.

  const Kind kind;
  const uint64_t units;
  std::atomic<uint64_t> largest_batch{4096};  // The most units that a thread claims at once.
  size_t queued_bytes = 256;                  // Roughly what it holds while it waits.
  Point awaited;
  std::shared_ptr<Clock::time_point> time;

  std::atomic<uint64_t> claimed{0};
  unsigned runners = 0;
  Stream* shared = nullptr;  // Holds the part that its one runner has asked for help with.
};

// All but `finished` and the constants is guarded by the scheduler's lock.
struct Stream : std::enable_shared_from_this<Stream> {
  explicit Stream(int stream_device, unsigned stream_flags = cudaStreamDefault, int stream_priority = 0)
      : device(stream_device), flags(stream_flags), priority(stream_priority) {}

  Task& head() const { return *tasks.front(); }

  const int device;
  const unsigned flags;
  const int priority;
  std::shared_ptr<StreamAttributes> attributes;  // Made when they are first used.
  std::deque<std::unique_ptr<Task>> tasks;
  size_t queued_bytes = 0;
  uint64_t submitted = 0;
  std::atomic<uint64_t> finished{0};
  std::condition_variable progress;
  std::vector<Stream*> dependents;  // Those whose first task waits for a point of this stream.

  // How far this stream and its device's default stream have been made to wait for each other.
  uint64_t awaited_by_default = 0;
  uint64_t awaited_of_default = 0;
};

inline bool Point::reached() const {
  return stream == nullptr || stream->finished.load(std::memory_order_acquire) >= position;
}

inline int Point::device() const { return stream != nullptr ? stream->device : current_device; }

}  // namespace lockstep::detail::runtime
