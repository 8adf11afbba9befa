// What every function of the driver API does round its own work, and the context that the work is done in.
#pragma once

#include <cuda.h>

#include <functional>
#include <optional>

#include "backends/common/runtime/calls.hpp"
#include "backends/common/runtime/on_device.hpp"

namespace lockstep::detail::cuda {

using runtime::input;
using runtime::is_at_most;
using runtime::OnDevice;
using runtime::output;

// The two APIs give one code one meaning, so one exception carries either's.
[[noreturn]] inline void fail(CUresult result) { throw runtime::Failure{static_cast<cudaError_t>(result)}; }

inline void require(bool condition, CUresult otherwise = CUDA_ERROR_INVALID_VALUE) {
  if (!condition) fail(otherwise);
}

inline void check(cudaError_t error) { runtime::require(error == cudaSuccess, error); }

CUresult result_of(cudaError_t error);

enum class Need { nothing, driver, context };

// Leaves the runtime's last error as it was.
CUresult run_call(Need need, cudaError_t (*run)(void* body), void* body) noexcept;

// `body` returns the runtime's status or nothing.
template <class Body>
CUresult enter(Need need, Body body) {
  const auto run = [](void* untyped) {
    Body& typed = *static_cast<Body*>(untyped);
    if constexpr (std::is_void_v<decltype(typed())>) {
      return typed(), cudaSuccess;
    } else {
      return typed();
    }
  };
  return run_call(need, run, &body);
}

// While it lives, the null stream is the thread's own.
class OwnStream {
 public:
  OwnStream();
  OwnStream(const OwnStream&) = delete;
  OwnStream& operator=(const OwnStream&) = delete;
  ~OwnStream();

 private:
  bool before_;
};

cudaStream_t stream_of(CUstream stream);

// Throws unless there is such a device.
CUdevice checked_device(int ordinal);

// A null handle stands for the current context. It throws for one that is not alive.
CUdevice device_of(CUcontext context);

// In the order in which a context's end releases them.
enum class Owned { stream, texture, surface, array, mipmap, memory, module, peer };

// Gives an object to the current context. `release` may find that the runtime API has released it already.
void own(Owned kind, uintptr_t key, std::function<void()> release);
void disown(Owned kind, uintptr_t key);
// What the runtime API has made belongs to the primary context of its device.
CUcontext owner_of(Owned kind, uintptr_t key, CUdevice device);

inline uintptr_t key_of(const void* handle) { return reinterpret_cast<uintptr_t>(handle); }

}  // namespace lockstep::detail::cuda
