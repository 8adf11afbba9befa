// The memory operations of a wavefront that no s_waitcnt has covered yet. The emulator does each at once, so this
// record alone tells a program that waits from one that would read a stale register on the hardware.
#pragma once

#include "emulator/machine/registers.hpp"

namespace lockstep::emulator {

// Vector memory operations end in order, and so do those on LDS. Scalar loads, which share lgkmcnt with the latter,
// end in any order.
enum class Queue { vector_memory, lds, scalar_memory };

class Waits {
 public:
  // Throws Fault if an earlier load of the same registers could end after this one.
  void issue(Queue queue, RegisterRange loaded = {}) {
    check_overwrites(loaded, queue);
    record(queue, loaded);
  }

  // The same, for a load that takes its place in the queue, but whose registers may be used at once.
  void issue_unwatched(Queue queue, RegisterRange loaded) {
    check_overwrites(loaded, queue);
    record(queue, {});
  }

  // For the second queue of a flat instruction whose lanes go to both LDS and memory.
  void record(Queue queue, RegisterRange loaded) {
    Line& line = lines_[int(queue)];
    // The hardware stalls an operation that its counter has no room for.
    if (line.issued - line.ended == capacity) leave(queue, capacity - 1);
    line.loaded[line.issued++ % capacity] = loaded;
    for (int index = loaded.first; index < loaded.first + loaded.count; ++index) {
      ++loads_[index][int(queue)];
      pending_.add(index);
    }
    pending_count_ += loaded.count;
  }

  void wait(unsigned vmcnt, unsigned lgkmcnt) {
    leave(Queue::vector_memory, vmcnt);
    leave(Queue::lds, lgkmcnt);
    if (lgkmcnt == 0) leave(Queue::scalar_memory, 0);
  }

  // Throws Fault if a load may still be writing one of these registers.
  void check(const RegisterSet& registers) const {
    if (pending_count_ && pending_.meets(registers)) report(registers);
  }

 private:
  static constexpr unsigned capacity = 64;

  struct Line {
    RegisterRange loaded[capacity];
    unsigned issued = 0, ended = 0;
  };

  void check_overwrite(int index, Queue queue) const;
  void report(const RegisterSet& registers) const;

  void check_overwrites(RegisterRange loaded, Queue queue) const {
    for (int index = loaded.first; index < loaded.first + loaded.count; ++index)
      if (pending_.holds(index)) check_overwrite(index, queue);
  }

  void leave(Queue queue, unsigned outstanding) {
    Line& line = lines_[int(queue)];
    while (line.issued - line.ended > outstanding) {
      const RegisterRange loaded = line.loaded[line.ended++ % capacity];
      for (int index = loaded.first; index < loaded.first + loaded.count; ++index) {
        auto& loads = loads_[index];
        if (--loads[int(queue)] == 0 && (loads[0] | loads[1] | loads[2]) == 0) pending_.remove(index);
      }
      pending_count_ -= loaded.count;
    }
  }

  int pending_count_ = 0;
  RegisterSet pending_;
  Line lines_[3];
  uint8_t loads_[RegisterSet::size][3] = {};
};

}  // namespace lockstep::emulator
