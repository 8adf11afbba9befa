#include "api.hpp"

#include <pthread.h>

#include <utility>

#include "../../common/runtime/caller.hpp"
#include "lifetime.hpp"
#include "observer.hpp"
#include "pools.hpp"
#include "printing.hpp"

namespace lockstep::detail::runtime {
namespace {

enum class Phase { unused, running, forked, shut_down };

std::atomic<Phase> phase{Phase::unused};
LOCKSTEP_PER_WORKER cudaError_t last_error = cudaSuccess;
LOCKSTEP_PER_WORKER bool has_called = false;

// Runs after the destructors of the program's globals, which may still use the device.
__attribute__((destructor(101))) void shut_down() {
  if (is_forked_child()) return;
  // The checker is to see the kernels that the program did not wait for, too.
  if (observer != nullptr && phase == Phase::running && running_kernel == nullptr && !in_host_function)
    scheduler().wait_for_devices(every_device);
  if (phase.exchange(Phase::shut_down) == Phase::running) {
    scheduler().shut_down();
    flush_device_output();
  }
  if (observer != nullptr) observer->finish();
}

void end_synchronization(int device) {
  flush_device_output();
  admit_call();  // A shutdown ends the wait early.
  trim_pools();
  require_working_device(device);
}

}  // namespace

LOCKSTEP_PER_WORKER bool in_host_function = false;

Scheduler& scheduler() { return immortal<Scheduler>(); }

Caller exchange_caller(Caller next) {
  return {std::exchange(last_error, next.last_error), std::exchange(has_called, next.has_called)};
}

void admit_call() {
  has_called = true;
  Phase now = phase.load(std::memory_order_acquire);
  if (now == Phase::unused) require(device_count() != 0, topology().status);
  if (now == Phase::unused && phase.compare_exchange_strong(now, Phase::running)) {
    // A child has none of the threads, and perhaps a lock that one of them held.
    pthread_atfork(nullptr, nullptr, [] { phase = Phase::forked; });
  }
  require(now != Phase::forked, cudaErrorInitializationError);
  require(now != Phase::shut_down, cudaErrorCudartUnloading);
  require(!in_host_function, cudaErrorNotPermitted);
  require(running_kernel == nullptr, cudaErrorNotSupported);
}

bool is_forked_child() { return phase == Phase::forked; }

cudaError_t record_error(cudaError_t error) { return last_error = error; }

void require_working_device(int device) {
  const cudaError_t error = scheduler().device_error(device);
  if (error == cudaSuccess) return;
  flush_device_output();
  throw Failure{error};
}

void require_device(int device) { require(device >= 0 && device < device_count(), cudaErrorInvalidDevice); }

void require_working_device() { require_working_device(current_device); }

void synchronize(const Point& point) {
  scheduler().wait(point);
  end_synchronization(point.device());
}

void synchronize(Stream& stream) {
  scheduler().wait(stream);
  end_synchronization(stream.device);
}

void synchronize_devices(DeviceSet devices) {
  scheduler().wait_for_devices(devices);
  end_synchronization(current_device);
}

}  // namespace lockstep::detail::runtime

cudaError_t lockstep::detail::refuse_call(cudaError_t error) { return runtime::record_error(error); }

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  lockstep::detail::runtime::last_error = cudaSuccess;
  return error;
}

cudaError_t cudaPeekAtLastError() {
  using namespace lockstep::detail::runtime;
  if (last_error != cudaSuccess && observer != nullptr) observer->note_error_seen();
  return last_error;
}

#define LOCKSTEP_NO_DEVICE "CUDA_VISIBLE_DEVICES hides every device of the CPU; unset it"
#include "../../common/runtime/error_texts.inc"
