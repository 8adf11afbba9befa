// The dialect pass makes a Chevrons of each <<<>>>. The includer declares LaunchConfiguration.
#pragma once

namespace lockstep {
namespace detail {

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
struct PerThreadLaunch : LaunchConfiguration {
  PerThreadLaunch(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = nullptr)
      : LaunchConfiguration(grid, block, shared_bytes, own_stream(stream)) {}
};
using Chevrons = PerThreadLaunch;
#else
using Chevrons = LaunchConfiguration;
#endif

}  // namespace detail
}  // namespace lockstep
