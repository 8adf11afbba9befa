// Turns <<<>>> into cudaLaunchKernel.
#include <cstdio>
#include <exception>

#include "../device/launch.hpp"
#include "api.hpp"
#include "launch.hpp"
#include "observer.hpp"

using namespace lockstep::detail::runtime;

namespace lockstep::detail {
namespace {

LOCKSTEP_PER_WORKER LaunchConfiguration* newest_configuration = nullptr;

}  // namespace

LaunchConfiguration::LaunchConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
    : grid_(grid), block_(block), shared_bytes_(shared_bytes), stream_(stream), outer_(newest_configuration) {
  newest_configuration = this;
}

// If no stub took this, the function was not a kernel, or an argument threw.
LaunchConfiguration::~LaunchConfiguration() {
  if (newest_configuration != this) return;
  newest_configuration = outer_;
  if (std::uncaught_exceptions() == 0) record_error(cudaErrorInvalidDeviceFunction);
}

void LaunchConfiguration::launch(const void* stub, void** arguments, Launcher* launcher) {
  const LaunchConfiguration* taken = newest_configuration;
  if (taken == nullptr) {
    const Kernel* kernel = find_kernel(stub);
    std::fprintf(stderr, "lockstep: kernel '%s' was called without <<<grid, block>>>, and did not run.\n",
                 kernel != nullptr ? kernel->name : "?");
    record_error(cudaErrorMissingConfiguration);
    return;
  }
  newest_configuration = taken->outer_;
  const cudaError_t error =
      launcher(stub, taken->grid_, taken->block_, arguments, taken->shared_bytes_, taken->stream_);
  if (error == cudaSuccess || is_forked_child()) return;
  const Kernel* kernel = find_kernel(stub);
  if (kernel == nullptr) {
    std::fputs(
        "lockstep: a kernel did not run, since the device's side of its file lacks it. Its template arguments, and "
        "what their lambdas capture, must not depend on __CUDA_ARCH__.\n",
        stderr);
  }
  // After a kernel has failed, every call returns that error.
  if (kernel != nullptr && observer != nullptr && !scheduler().is_stopping(current_device))
    observer->note_failed_launch(*kernel, error);
}

}  // namespace lockstep::detail
