// A last error that stays until it is read, the places where no call is allowed, and the calls that ROCm answers as
// CUDA does.
//
// Before ROCm 7 every call overwrites HIP's last error, even one that succeeds. So the mapping keeps its own for each
// thread, and moves HIP's into it before each call.
#include <pthread.h>

#include <utility>

#include "../../common/runtime/caller.hpp"
#include "rocm.hpp"

namespace lockstep::detail::runtime {

struct ThreadState : Caller {
  bool in_host_function = false;
};

// Inline, so that the loader gives a program and its shared libraries one between them.
inline ThreadState& thread_state() {
  static thread_local ThreadState state;
  return state;
}

namespace {

// A child has none of ROCm's threads, and no access to the device.
bool is_forked_child = false;

cudaError_t translate(hipError_t error) {
  switch (error) {
#include <lockstep/hip/errors.inc>
    default: return cudaErrorUnknown;
  }
}

}  // namespace

bool& in_host_function() { return thread_state().in_host_function; }

// "Not ready" is an answer, not a failure.
cudaError_t record_error(cudaError_t error) {
  if (error != cudaSuccess && error != cudaErrorNotReady) thread_state().last_error = error;
  return error;
}

void notice_forks_and_errors() {
  [[maybe_unused]] static const int watching = pthread_atfork(nullptr, nullptr, [] { is_forked_child = true; });
  if (!is_forked_child) record_error(translate(hipGetLastError()));
}

Caller exchange_caller(Caller next) {
  notice_forks_and_errors();
  return std::exchange<Caller>(thread_state(), next);
}

void admit_call() {
  thread_state().has_called = true;
  notice_forks_and_errors();
  require(!is_forked_child, cudaErrorInitializationError);
  require(!in_host_function(), cudaErrorNotPermitted);
  require(device_count() != 0, cudaErrorNoDevice);
}

// ROCm ends the process when a kernel fails.
void require_working_device() {}

bool succeeds(hipError_t result) {
  if (result != hipSuccess) static_cast<void>(hipGetLastError());
  return result == hipSuccess;
}

void check(hipError_t result) { require(succeeds(result), translate(result)); }

cudaError_t finish(hipError_t result) { return succeeds(result) ? cudaSuccess : record_error(translate(result)); }

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t lockstep::detail::refuse_call(cudaError_t error) {
  notice_forks_and_errors();
  return record_error(error);
}

cudaError_t cudaPeekAtLastError() {
  notice_forks_and_errors();
  return thread_state().last_error;
}

cudaError_t cudaGetLastError() {
  notice_forks_and_errors();
  return std::exchange(thread_state().last_error, cudaSuccess);
}

#define LOCKSTEP_NO_DEVICE "no HIP-capable device is detected"
#include "../../common/runtime/error_texts.inc"

#include <lockstep/hip/functions.inc>
