// Failures, each with the sentence that ncclGetLastError gives.
#pragma once

#include <nccl.h>

#include <string>

#include "libraries/common/calls.hpp"

namespace lockstep::detail::nccl {

using libraries::check;

[[noreturn]] void fail(ncclResult_t status, const std::string& reason);

// For a call of the system that has just set errno. `action` completes "cannot ...".
[[noreturn]] void fail_to(const char* action);

inline void require_argument(bool condition, const char* reason) {
  if (!condition) fail(ncclInvalidArgument, reason);
}

// Where a function puts a result.
template <class T>
T& result_at(T* pointer) {
  require_argument(pointer != nullptr, "the pointer for the result is null");
  return *pointer;
}

ncclResult_t status_of(cudaError_t error);

// Runs `body`, and gives its failure in place of throwing it.
template <class Body>
ncclResult_t status_after(Body body) {
  return libraries::enter(libraries::current_call, status_of, body);
}

// Prints the reason for this thread's last failure.
void print_reason(const std::string& place);

}  // namespace lockstep::detail::nccl
