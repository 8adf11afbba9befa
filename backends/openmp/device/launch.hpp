// What the dialect pass makes of a launch's <<<>>>.
#pragma once

#include "../include/driver_types.h"

namespace lockstep {
namespace detail {

// It lives while the kernel's stub is called, which takes it.
class LaunchConfiguration {
 public:
  LaunchConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = nullptr);
  LaunchConfiguration(const LaunchConfiguration&) = delete;
  LaunchConfiguration& operator=(const LaunchConfiguration&) = delete;
  ~LaunchConfiguration();

  // Queues the kernel with the newest configuration, through the program's own cudaLaunchKernel, for which the linker
  // may have put the recorder's. A failure becomes the last error.
  using Launcher = cudaError_t(const void*, dim3, dim3, void**, size_t, cudaStream_t);
  static void launch(const void* stub, void** arguments, Launcher* launcher);

 private:
  dim3 grid_, block_;
  size_t shared_bytes_;
  cudaStream_t stream_;
  LaunchConfiguration* outer_;  // An argument may launch a kernel itself.
};

}  // namespace detail
}  // namespace lockstep
