// The dialect pass makes a Chevrons of each <<<>>>. The includer declares LaunchConfiguration.
#pragma once

// As under nvcc, only relocatable code has the device's runtime.
#if defined(__CUDACC_RDC__) && defined(__CUDA_ARCH__)
#include "../children/copies.hpp"
#include "../children/launches.hpp"
#include "../children/queries.hpp"
#include "../children/streams.hpp"
#endif

namespace lockstep {
namespace detail {

#if defined(__CUDACC_RDC__) && defined(__CUDA_ARCH__)
using Chevrons = children::Configuration;
#elif defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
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
