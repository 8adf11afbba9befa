// Signals, and the one way in which the runtime's threads sleep.
#pragma once

#include <amd_hsa_signal.h>

#include <functional>

#include "support.hpp"

namespace lockstep::emulator {

inline constexpr uint64_t forever = UINT64_MAX;

// Sleeps until `is_over` has returned true, or the nanoseconds have passed, and says which. Any thread may call
// `is_over`, one at a time, and none does again once it has returned true.
bool sleep_until(const std::function<bool()>& is_over, uint64_t nanoseconds = forever);

// To be called after any change that a sleeper may wait for, and with no lock held that `is_over` takes.
void wake_sleepers();

inline amd_signal_t& signal_of(hsa_signal_t handle) { return *pointer_to<amd_signal_t>(handle.handle); }

inline int64_t value_of(hsa_signal_t signal) { return __atomic_load_n(&signal_of(signal).value, __ATOMIC_ACQUIRE); }

bool satisfies(int64_t value, uint32_t condition, int64_t operand);

// Marks work that began at `start` as done now. The signal may be null.
void complete(hsa_signal_t signal, uint64_t start);

}  // namespace lockstep::emulator
