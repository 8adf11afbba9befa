// rocBLAS and rocFFT launch kernels of modules, which ROCm before 5.4 runs at once even in a captured stream.
#pragma once

#include "calls.hpp"

namespace lockstep::detail::libraries {

inline void require_capturable(cudaStream_t stream) {
  int version = 0;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  if (hipRuntimeGetVersion(&version) == hipSuccess && version >= 50400000) return;
  check(cudaStreamIsCapturing(stream, &status));
  require(status == cudaStreamCaptureStatusNone, cudaErrorStreamCaptureUnsupported);
}

}  // namespace lockstep::detail::libraries
