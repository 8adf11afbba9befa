// Scratch: the work space of one call, borrowed from a pool so that calls do not allocate.
#pragma once

#include <cstddef>
#include <cstring>

#include <lockstep/detail/operands.hpp>

namespace lockstep::detail {

// Work that its holder queues in the call's stream has it alone, also after the holder is gone. That makes calls from
// several streams and host threads safe. The pool lasts as long as the process. In a stream that is being
// captured, the graph allocates the memory instead.
class Scratch {
 public:
  static constexpr std::size_t least_bytes = std::size_t{128} << 10;

  // On the current device.
  Scratch(const Call& call, std::size_t bytes);
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  // Device memory.
  template <class T>
  T* data() const {
    return static_cast<T*>(data_);
  }

  // Where a kernel stores a result for the host: memory mapped into the device, which saves queueing a copy.
  template <class T>
  T* result() const {
    return static_cast<T*>(place_of_result());
  }

  // Waits for the call's stream.
  template <class T>
  T wait_for_result() {
    T value;
    std::memcpy(static_cast<void*>(&value), wait(), sizeof value);
    return value;
  }

 private:
  struct Slot;
  class Pool;

  void* place_of_result() const;
  const void* wait();

  Call call_;
  Slot* slot_ = nullptr;  // Null for the memory of a graph.
  void* data_ = nullptr;
  bool waited_ = false;
};

}  // namespace lockstep::detail
