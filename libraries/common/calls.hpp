// What every function of these libraries does round its own work: turning a failure into the library's status.
#pragma once

#include <cuda_runtime.h>
#include <library_types.h>

#include <new>
#include <stdexcept>
#include <system_error>

namespace lockstep::detail::libraries {

// Carries a status to the function that returns it.
template <class Status>
struct Refusal {
  Status status;
};

template <class Status>
[[noreturn]] void refuse(Status status) {
  throw Refusal<Status>{status};
}

template <class Status>
void require(bool condition, Status otherwise) {
  if (!condition) refuse(otherwise);
}

// For a call of the runtime. The library's status_of translates a failure.
inline void check(cudaError_t error) { require(error == cudaSuccess, error); }

// Destroying a handle of NVIDIA's cuBLAS or cuSOLVER waits for the device, and programs read managed memory after it.
// A device that has failed does not keep a handle from being destroyed.
inline void wait_before_destroying() { static_cast<void>(cudaDeviceSynchronize()); }

// The function that the program has called on this thread, for the checker's reports.
inline thread_local const char* current_call = nullptr;

template <class Status>
Status status_of_exception(Status (*status_of)(cudaError_t)) {
  try {
    throw;
  } catch (const Refusal<Status>& refusal) {
    return refusal.status;
  } catch (const Refusal<cudaError_t>& refusal) {
    return status_of(refusal.status);
  } catch (const std::bad_alloc&) {
    return status_of(cudaErrorMemoryAllocation);
  } catch (const std::length_error&) {
    return status_of(cudaErrorMemoryAllocation);
  } catch (const std::system_error&) {
    return status_of(cudaErrorOperatingSystem);
  }
}

// Success is zero in every library.
template <class Status, class Body>
Status enter(const char* name, Status (*status_of)(cudaError_t), Body body) noexcept {
  current_call = name;
  try {
    body();
    return Status{};
  } catch (...) {
    return status_of_exception(status_of);
  }
}

}  // namespace lockstep::detail::libraries
