// A stack for fibers, with inaccessible pages below it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "../../common/frontend/builtins.hpp"

namespace lockstep::detail::fibers {

class Stack {
 public:
  static constexpr size_t usable_bytes = size_t{1} << 20;

  // Gives nothing if the system has no room. `colour` staggers the tops of stacks, which would share cache sets.
  static std::unique_ptr<Stack> map(unsigned colour);
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack();

  char* bottom() const { return bottom_; }
  char* top() const { return top_; }
  size_t size() const { return top_ - bottom_; }
  bool guard_holds(const void* address) const { return address >= mapping_ && address < bottom_; }

 private:
  Stack() = default;

  char* mapping_ = nullptr;
  char* bottom_ = nullptr;
  char* top_ = nullptr;
};

// Of the stack that the calling thread last switched to.
inline LOCKSTEP_PER_WORKER const char* running_stack_bottom = nullptr;

inline bool is_on_running_stack(const void* address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(running_stack_bottom) < Stack::usable_bytes;
}

}  // namespace lockstep::detail::fibers
