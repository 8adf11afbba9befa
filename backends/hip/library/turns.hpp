// Keeps other threads from stopping the one that launches children.
//
// That thread needs the lock of ROCm's list of streams. ROCm may hold the lock while it waits for the device, or for
// another thread's call that does, and the device may be waiting for those children.
#pragma once

#include <mutex>

namespace lockstep::detail::children {

// In a program that has parents, one thread at a time has a turn, and only that one may queue work. Turns may nest.
class Turn {
 public:
  Turn();

 private:
  std::unique_lock<std::recursive_mutex> lock_;
};

// Whether a descendant has yet to be launched. During a turn, the answer can only become false.
bool has_families();
void wait_for_families();

}  // namespace lockstep::detail::children
