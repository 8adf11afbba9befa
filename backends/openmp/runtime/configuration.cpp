// Turns <<<>>> into cudaLaunchKernel.
#include <cstdio>
#include <exception>

#include "api.hpp"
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

void LaunchConfiguration::launch(const Kernel& kernel, void** arguments, Launcher* launcher) {
  const LaunchConfiguration* taken = newest_configuration;
  if (taken == nullptr) {
    std::fprintf(stderr, "lockstep: kernel '%s' was called without <<<grid, block>>>, and did not run.\n", kernel.name);
    record_error(cudaErrorMissingConfiguration);
    return;
  }
  newest_configuration = taken->outer_;
  const cudaError_t error =
      launcher(kernel.stub, taken->grid_, taken->block_, arguments, taken->shared_bytes_, taken->stream_);
  // After a kernel has failed, every call returns that error.
  if (error != cudaSuccess && observer != nullptr && !scheduler().is_stopping(current_device))
    observer->note_failed_launch(kernel, error);
}

}  // namespace lockstep::detail
