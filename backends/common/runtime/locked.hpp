// State behind a lock.
#pragma once

#include <mutex>

namespace lockstep::detail::runtime {

// State that threads share. It is never destroyed. A program and its shared libraries have one between them, as long as
// the type has a name that they all see.
template <class State>
class Locked {
 public:
  State& operator*() { return shared().state; }
  State* operator->() { return &shared().state; }

 private:
  struct Shared {
    std::mutex mutex;
    State state;
  };

  static Shared& shared() {
    static auto* const object = new Shared();
    return *object;
  }

  std::lock_guard<std::mutex> lock_{shared().mutex};
};

}  // namespace lockstep::detail::runtime
