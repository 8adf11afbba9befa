// What the dialect pass makes of a launch's <<<>>>.
#pragma once

#include <exception>
#include <new>

#include "../runtime/kernels.hpp"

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

  // For a kernel that ROCm's compiler built.
  static cudaError_t give_to_rocm() {
    const LaunchConfiguration* taken = newest();
    if (taken == nullptr) return refuse_call(cudaErrorMissingConfiguration);
    newest() = taken->outer_;
    return hip::begin_launch(taken->grid_, taken->block_, taken->shared_bytes_, taken->stream_);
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

// See compiler/amdgpu/foreign_launches.cpp.
int pop_configuration(dim3* grid, dim3* block, size_t* shared_bytes,
                      cudaStream_t* stream) __asm__("__hipPopCallConfiguration");
static cudaError_t give_launch() LOCKSTEP_NAMED(give_launch) __attribute__((used, nodebug));
static cudaError_t give_launch() { return LaunchConfiguration::give_to_rocm(); }
static void take_launch() LOCKSTEP_NAMED(take_launch) __attribute__((used, nodebug));
static void take_launch() {
  dim3 grid, block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  pop_configuration(&grid, &block, &shared_bytes, &stream);
  // The stub takes it at once.
  alignas(LaunchConfiguration) static __thread char room[sizeof(LaunchConfiguration)];
  new (room) LaunchConfiguration(grid, block, shared_bytes, stream);
}
#endif

}  // namespace detail
}  // namespace lockstep
