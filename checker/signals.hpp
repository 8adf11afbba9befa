// The order that fences and strong accesses make between threads.
//
// A strong write after a fence releases what came before the fence. A strong read of that address acquires it, with
// or without a fence of its own, as in the usual reduction by the last block.
#pragma once

#include <mutex>
#include <unordered_map>
#include <vector>

#include "record.hpp"

namespace lockstep::detail::checker {

// Which of its block's accesses a thread's fences have put in order: those with earlier stamps.
struct Cover {
  Stamp of_thread, of_wavefront, of_block;
};

// For threads of the same block, and for all.
struct Covers {
  Cover near, far;
};

// The releases that a thread has acquired. They are numbered through the launch.
class Knowledge {
 public:
  bool includes(const void* address, uint64_t release) const;
  void add(const void* address, uint64_t release);
  void add(const Knowledge& other);

 private:
  // A longer list is replaced by its latest number, for every address. That may hide a race, and never makes one up.
  static constexpr size_t most_addresses = 16;

  uint64_t everywhere_ = 0;
  std::vector<std::pair<const void*, uint64_t>> latest_;
};

// One launch's.
class Signals {
 public:
  bool are_used() const { return count_.load(std::memory_order_acquire) != 0; }

  void release(const void* address, uint64_t block, unsigned thread, const Covers& covers, const Knowledge& known);
  // False if nothing was released there.
  bool acquire(const void* address, Knowledge& known);

  // Whether an access of `block` was released to a thread that knows `known`.
  bool orders(uint64_t block, Record access, bool is_near, unsigned lane_bits, const Knowledge& known);

 private:
  // Past this, every access of a block that releases anything counts as released.
  static constexpr uint64_t most_releases = 1 << 22;

  struct Release {
    const void* address;
    uint64_t number;
    unsigned thread;
    Covers covers;
  };

  std::mutex mutex_;
  std::atomic<uint64_t> count_{0};
  std::unordered_map<uint64_t, std::vector<Release>> by_block_;
  std::unordered_map<const void*, Knowledge> by_address_;
};

}  // namespace lockstep::detail::checker
