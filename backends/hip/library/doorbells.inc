// Keeps ROCm 5.2 from ignoring a kernel's printf, assert and malloc once they have been used in another of the GPU's
// queues, as they are when a parent and its child both print.
//
// One thread of ROCm's serves all queues, whenever a signal changes. That release makes a new signal for each queue, and
// watches only the newest. So this takes the place of the HSA function that the thread waits in, and wakes it regularly.
#include <algorithm>
#include <cstdint>

#include "rocm.hpp"

#if HIP_VERSION < 50300000
extern "C" __attribute__((visibility("default"))) int64_t hsa_signal_wait_scacquire(uint64_t signal, int condition,
                                                                                    int64_t operand, uint64_t timeout,
                                                                                    int manner) {
  using lockstep::detail::runtime::rocm_function;
  static auto* const wait = rocm_function<decltype(hsa_signal_wait_scacquire)>("hsa_signal_wait_scacquire");
  // No other wait of ROCm's has this condition.
  constexpr int is_unequal = 1;
  if (condition != is_unequal) return wait(signal, condition, operand, timeout, manner);
  static thread_local const uint64_t first_signal = signal;
  const uint64_t nanoseconds = signal == first_signal ? 16'000'000 : 500'000;
  const int64_t value = wait(signal, condition, operand, std::min(timeout, nanoseconds), manner);
  // The signal only counts up, so this is a change.
  return value == operand ? -1 : value;
}
#endif
