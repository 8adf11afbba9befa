// Queueing work, and waiting for it, while other threads do the same.
//
// ROCm finds what to wait for by a stream's last command. Before 5.3, a call that waits then forgets that command, even
// one that another thread has queued meanwhile, and later waits end too soon. So on those releases the mapping waits
// for events, and no thread queues work while a call that waits by itself is under way.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <mutex>
#include <shared_mutex>

#include "turns.hpp"

namespace lockstep::detail::runtime {

inline constexpr bool forgets_commands = HIP_VERSION < 50300000;

// Inline, so that a program and its shared libraries have one between them.
inline std::shared_mutex& commands_mutex() {
  static auto* const mutex = new std::shared_mutex;
  return *mutex;
}

// Throws if ROCm has failed.
void check(hipError_t result);

void wait_for_stream(cudaStream_t stream);
// Those that the mapping has made on the device in use.
void wait_for_known_streams();

// For a function of ROCm that queues work.
template <class Function, class... Arguments>
void submit(Function function, Arguments... arguments) {
  const children::Turn turn;
  std::shared_lock lock(commands_mutex(), std::defer_lock);
  if (forgets_commands) lock.lock();
  check(function(arguments...));
}

// For one that waits for the device.
template <class Function, class... Arguments>
hipError_t after_all_work(Function function, Arguments... arguments) {
  if (!forgets_commands) return function(arguments...);
  wait_for_known_streams();
  const children::Turn turn;
  children::wait_for_families();
  const std::unique_lock lock(commands_mutex());
  return function(arguments...);
}

using OwnEvent = std::unique_ptr<ihipEvent_t, decltype(&hipEventDestroy)>;

// For a stream of the device in use.
inline OwnEvent recorded_in(cudaStream_t stream) {
  hipEvent_t made = nullptr;
  check(hipEventCreateWithFlags(&made, hipEventDisableTiming));
  OwnEvent event(made, &hipEventDestroy);
  submit(hipEventRecord, made, stream);
  return event;
}

}  // namespace lockstep::detail::runtime
