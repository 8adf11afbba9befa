#include "errors.hpp"

#include <strings.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <iterator>

#include "backends/common/runtime/locked.hpp"
#include "libraries/nccl/api.hpp"

namespace lockstep::detail::nccl {

struct LastError {
  std::string reason;
};

namespace {

// An array, since the destructors of a program's globals may still call.
thread_local char reason_of_thread[512];

void note(const std::string& reason) {
  std::snprintf(reason_of_thread, sizeof reason_of_thread, "%s", reason.c_str());
  runtime::Locked<LastError>()->reason = reason;
  // A communicator's thread is in no call, and prints its failures whatever the setting.
  const char* level = std::getenv("NCCL_DEBUG");
  if (libraries::current_call != nullptr && level != nullptr && *level != '\0' && strcasecmp(level, "VERSION") != 0) {
    print_reason(libraries::current_call);
  }
}

}  // namespace

void fail(ncclResult_t status, const std::string& reason) {
  note(reason);
  libraries::refuse(status);
}

void fail_to(const char* action) {
  const std::string cause = std::generic_category().message(errno);
  fail(ncclSystemError, std::string("cannot ") + action + ": " + cause);
}

ncclResult_t status_of(cudaError_t error) {
  note(std::string("the runtime has failed: ") + cudaGetErrorString(error));
  return error == cudaErrorOperatingSystem ? ncclSystemError : ncclUnhandledCudaError;
}

void print_reason(const std::string& place) {
  std::fprintf(stderr, "lockstep: %s: %s.\n", place.c_str(), reason_of_thread);
}

void get_version(int* version) { result_at(version) = NCCL_VERSION_CODE; }

const char* get_error_string(ncclResult_t result) {
  static const char* const texts[] = {"no error",
                                      "unhandled cuda error (run with NCCL_DEBUG=INFO for details)",
                                      "unhandled system error (run with NCCL_DEBUG=INFO for details)",
                                      "internal error",
                                      "invalid argument (run with NCCL_DEBUG=WARN for details)",
                                      "invalid usage (run with NCCL_DEBUG=WARN for details)",
                                      "remote process exited or there was a network error",
                                      "NCCL operation in progress"};
  return static_cast<size_t>(result) < std::size(texts) ? texts[result] : "unknown result code";
}

const char* get_last_error(ncclComm_t /*comm*/) {
  thread_local char copy[sizeof reason_of_thread];
  std::snprintf(copy, sizeof copy, "%s", runtime::Locked<LastError>()->reason.c_str());
  return copy;
}

}  // namespace lockstep::detail::nccl
