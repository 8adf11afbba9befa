// The wrappers of the CUDA runtime, whether NVIDIA's or the CPU's.
#include "backend.hpp"
#include "wrappers.hpp"

namespace lockstep::detail::record {

bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(stream, &status) == cudaSuccess && status != cudaStreamCaptureStatusNone;
}

LOCKSTEP_WRAP_ALLOCATION(cudaMalloc, Side::device)
LOCKSTEP_WRAP_ALLOCATION(cudaMallocHost, Side::host)
LOCKSTEP_WRAP_FLAGGED_ALLOCATION(cudaMallocManaged, Side::device)
LOCKSTEP_WRAP_FLAGGED_ALLOCATION(cudaHostAlloc, Side::host)
LOCKSTEP_WRAP_ORDERED_ALLOCATION(cudaMallocAsync, legacy)
LOCKSTEP_WRAP_POOL_ALLOCATION(cudaMallocFromPoolAsync, legacy)
LOCKSTEP_WRAP_PITCHED_ALLOCATION(cudaMallocPitch)
LOCKSTEP_WRAP_BOX_ALLOCATION(cudaMalloc3D)
LOCKSTEP_WRAP_REGISTRATION(cudaHostRegister)
LOCKSTEP_WRAP_SYMBOL_ADDRESS(cudaGetSymbolAddress)
LOCKSTEP_WRAP_RELEASE(cudaFree)
LOCKSTEP_WRAP_RELEASE(cudaFreeHost)
LOCKSTEP_WRAP_RELEASE(cudaHostUnregister)
LOCKSTEP_WRAP_ORDERED_RELEASE(cudaFreeAsync)
LOCKSTEP_WRAP_RESET(cudaDeviceReset)
LOCKSTEP_WRAP_GRAPH_LAUNCH(cudaGraphLaunch)
LOCKSTEP_WRAP_LAUNCH(cudaLaunchKernel, std::size_t, legacy)
LOCKSTEP_WRAP_LAUNCH(cudaLaunchCooperativeKernel, std::size_t, legacy)

}  // namespace lockstep::detail::record
