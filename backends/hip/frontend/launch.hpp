// What the dialect pass makes of a launch's <<<>>>.
#pragma once

#include <exception>

#include "../runtime/kernels.hpp"

#include "../../common/frontend/nested_launches.hpp"

namespace lockstep {
namespace detail {

// It lives while the kernel's stub is called, which takes it.
class LaunchConfiguration {
 public:
  LaunchConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = nullptr)
      : grid_(grid), block_(block), shared_bytes_(shared_bytes), stream_(stream), outer_(newest()) {
    newest() = this;
  }
  LaunchConfiguration(const LaunchConfiguration&) = delete;
  LaunchConfiguration& operator=(const LaunchConfiguration&) = delete;

  // If no stub took this, the function was not a kernel, or an argument threw.
  ~LaunchConfiguration() {
    if (newest() != this) return;
    newest() = outer_;
    if (std::uncaught_exceptions() == 0) refuse_call(cudaErrorInvalidDeviceFunction);
  }

  // A failure becomes the last error.
  static cudaError_t launch(const void* stub, void** arguments) {
    const LaunchConfiguration* taken = newest();
    if (taken == nullptr) return refuse_call(cudaErrorMissingConfiguration);
    newest() = taken->outer_;
    return cudaLaunchKernel(stub, taken->grid_, taken->block_, arguments, taken->shared_bytes_, taken->stream_);
  }

 private:
  static LaunchConfiguration*& newest() {
    static __thread LaunchConfiguration* configuration = nullptr;
    return configuration;
  }

  dim3 grid_, block_;
  size_t shared_bytes_;
  cudaStream_t stream_;
  LaunchConfiguration* outer_;  // An argument may launch a kernel itself.
};

#ifndef __CUDA_ARCH__
// Each stub calls this.
static void launch_kernel(const void* stub, void** arguments) LOCKSTEP_NAMED(launch) __attribute__((used, nodebug));
static void launch_kernel(const void* stub, void** arguments) { LaunchConfiguration::launch(stub, arguments); }
#endif

}  // namespace detail
}  // namespace lockstep
