#include "switcher.hpp"

#include <cstdlib>
#include <cstring>

// Weak, so that a program built with AddressSanitizer works whether or not this library was.
extern "C" {
__attribute__((weak)) void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom, size_t* old_size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void* address, size_t size);
}

namespace lockstep::detail::fibers {
namespace {

namespace context = boost::context::detail;

bool sanitizing() { return __builtin_expect(__asan_unpoison_memory_region != nullptr, 0); }

// Frames that never return leave their red zones behind.
void forget_frames(const void* lowest, const Stack& stack) {
  if (!sanitizing()) return;
  // A fiber that a signal's handler ends is left from the handler's stack.
  if (lowest < stack.bottom() || lowest > stack.top()) lowest = stack.bottom();
  __asan_unpoison_memory_region(lowest, stack.top() - static_cast<const char*>(lowest));
}

}  // namespace

void Switcher::begin_fiber(Transfer transfer) { static_cast<Switcher*>(arrive(transfer).data)->entry_(); }

// Runs on the stack that was switched to, before anything else there.
__attribute__((no_sanitize_address)) Switcher::Transfer Switcher::arrive(Transfer transfer) {
  Switcher& self = *static_cast<Switcher*>(transfer.data);
  *self.departed_ = transfer.fctx;
  if (sanitizing()) {
    const bool from_home = self.departed_ == &self.home_;
    __sanitizer_finish_switch_fiber(self.fake_stack_, from_home ? &self.home_bottom_ : nullptr,
                                    from_home ? &self.home_size_ : nullptr);
    if (self.departed_ == &self.ended_) forget_frames(self.ended_, *self.slots_[self.previous_].stack);
  }
  return transfer;
}

// Taking the stack by the number of parked fibers reuses the same few, warp after warp.
bool Switcher::choose_new_stack(unsigned& index) {
  if (parked_ >= slots_.size() && slots_.size() < stack_limit_) {
    if (std::unique_ptr<Stack> stack = Stack::map(slots_.size())) {
      slots_.push_back({std::move(stack)});
    } else if (!slots_.empty()) {
      stack_limit_ = slots_.size();
    }
  }
  if (slots_.empty()) return false;
  index = parked_ < slots_.size() ? parked_ : parked_ % slots_.size();
  return true;
}

void Switcher::make_room(Slot& slot, Fiber* incoming) {
  if (Fiber* occupant = slot.occupant) {
    forget_frames(occupant->context, *slot.stack);
    occupant->frames.assign(static_cast<char*>(occupant->context), slot.stack->top());
  }
  if (incoming != nullptr) std::memcpy(incoming->context, incoming->frames.data(), incoming->frames.size());
}

inline void Switcher::jump(unsigned stack, Fiber* to) {
  Slot& slot = slots_[stack];
  if (slot.occupant != to) make_room(slot, to);
  slot.occupant = nullptr;
  current_ = stack;
  running_stack_bottom = slot.stack->bottom();
  if (sanitizing()) __sanitizer_start_switch_fiber(&fake_stack_, slot.stack->bottom(), slot.stack->size());
  if (to != nullptr) {
    --parked_;
    // Unlike a plain jump, this ends in a return, which keeps the processor's predictions of returns right.
    context::ontop_fcontext(to->context, this, arrive);
  } else {
    context::jump_fcontext(context::make_fcontext(slot.stack->top(), slot.stack->size(), begin_fiber), this);
  }
}

void Switcher::jump_home() {
  if (sanitizing()) __sanitizer_start_switch_fiber(&fake_stack_, home_bottom_, home_size_);
  context::ontop_fcontext(home_, this, arrive);
}

bool Switcher::enter() {
  if (!choose_new_stack(current_)) return false;
  errand_ = nullptr;
  do {
    has_errand_ = false;
    departed_ = &home_;
    jump(current_, errand_);
  } while (has_errand_);

  if (parked_ != 0) {
    for (Slot& slot : slots_) {
      if (slot.occupant != nullptr) forget_frames(slot.occupant->context, *slot.stack);
      slot.occupant = nullptr;
    }
    parked_ = 0;
  }
  return true;
}

void Switcher::switch_to(Fiber* from, Fiber* to) {
  previous_ = current_;
  departed_ = &ended_;
  if (from != nullptr) {
    departed_ = &from->context;
    from->stack = current_;
    slots_[current_].occupant = from;
    ++parked_;
  }
  unsigned stack = to != nullptr ? to->stack : 0;
  if (to == nullptr) choose_new_stack(stack);
  if (stack != current_) return jump(stack, to);
  has_errand_ = true;
  errand_ = to;
  jump_home();
}

void Switcher::leave() {
  previous_ = current_;
  departed_ = &ended_;
  jump_home();
  std::abort();
}

}  // namespace lockstep::detail::fibers
