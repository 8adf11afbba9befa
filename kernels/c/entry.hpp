// What every function of <lockstep/lockstep.h> does round its C++ call.
#pragma once

#include <cuda_runtime.h>
#include <lockstep/lockstep.h>

#include <stdexcept>
#include <string>

namespace lockstep::c {

// Keeps the message of the exception that is being handled, for lks_last_error.
lks_status report_failure(const char* function) noexcept;

// A pointer to host memory that the call itself follows.
template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) throw std::invalid_argument(std::string("the argument '") + name + "' is a null pointer");
  return pointer;
}

inline cudaStream_t native(lks_stream stream) { return reinterpret_cast<cudaStream_t>(stream); }

}  // namespace lockstep::c

// Defines lks_NAME, which runs the statements and lets no exception out.
#define LOCKSTEP_ENTRY(name, parameters, ...)             \
  extern "C" lks_status lks_##name parameters {           \
    try {                                                 \
      __VA_ARGS__;                                        \
      return LKS_SUCCESS;                                 \
    } catch (...) {                                       \
      return ::lockstep::c::report_failure("lks_" #name); \
    }                                                     \
  }
