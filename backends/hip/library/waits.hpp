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

inline bool& holds_commands() {
  static thread_local bool holds = false;
  return holds;
}

// Takes that mutex unless the thread has it already, as it does when the recorder waits from inside a launch.
template <class Lock>
class CommandsLock {
 public:
  CommandsLock() {
    if (!forgets_commands || holds_commands()) return;
    lock_ = Lock(commands_mutex());
    holds_commands() = true;
  }
  CommandsLock(const CommandsLock&) = delete;
  CommandsLock& operator=(const CommandsLock&) = delete;
  ~CommandsLock() {
    if (lock_.owns_lock()) holds_commands() = false;
  }

 private:
  Lock lock_;
};

// Throws if ROCm has failed.
void check(hipError_t result);

void wait_for_stream(cudaStream_t stream);
// Those that the mapping has made on the device in use.
void wait_for_known_streams();

// For a function of ROCm that queues work.
template <class Function, class... Arguments>
void submit(Function function, Arguments... arguments) {
  const children::Turn turn;
  const CommandsLock<std::shared_lock<std::shared_mutex>> lock;
  check(function(arguments...));
}

// For one that waits for the device.
template <class Function, class... Arguments>
hipError_t after_all_work(Function function, Arguments... arguments) {
  if (!forgets_commands) return function(arguments...);
  wait_for_known_streams();
  const children::Turn turn;
  children::wait_for_families();
  const CommandsLock<std::unique_lock<std::shared_mutex>> lock;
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
