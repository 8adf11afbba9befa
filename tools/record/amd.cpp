// The recorder's part for ROCm.
#include <stdexcept>

#include "backend.hpp"
#include "backends/common/graphs/launch.hpp"
#include "backends/common/runtime/calls.hpp"
#include "wrappers.hpp"

namespace lockstep::detail::record {

std::optional<KernelDescription> describe_kernel(const void* kernel) {
  try {
    const runtime::Signature signature = runtime::signature_of(kernel);
    return KernelDescription{signature.name, "", signature.sizes};
  } catch (const runtime::Failure& failure) {
    if (failure.error != cudaErrorNotSupported) return std::nullopt;
    throw std::runtime_error("the kernels are compressed; build without --offload-compress");
  }
}

// ROCm captures the streams that the mapping does too.
bool is_capturing(cudaStream_t stream) {
  hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
  return stream != nullptr && hipStreamIsCapturing(stream, &status) == hipSuccess &&
         status != hipStreamCaptureStatusNone;
}

LOCKSTEP_WRAP_ALLOCATION(hipMalloc, Side::device)
LOCKSTEP_WRAP_ALLOCATION(hipMallocHost, Side::host)
LOCKSTEP_WRAP_FLAGGED_ALLOCATION(hipExtMallocWithFlags, Side::device)
LOCKSTEP_WRAP_FLAGGED_ALLOCATION(hipMallocManaged, Side::device)
LOCKSTEP_WRAP_FLAGGED_ALLOCATION(hipHostMalloc, Side::host)
LOCKSTEP_WRAP_FLAGGED_ALLOCATION(hipHostAlloc, Side::host)
LOCKSTEP_WRAP_ORDERED_ALLOCATION(hipMallocAsync, legacy)
LOCKSTEP_WRAP_POOL_ALLOCATION(hipMallocFromPoolAsync, legacy)
LOCKSTEP_WRAP_PITCHED_ALLOCATION(hipMallocPitch)
LOCKSTEP_WRAP_BOX_ALLOCATION(hipMalloc3D)
// The mapping does these itself, where HIP source calls ROCm.
LOCKSTEP_WRAP_ORDERED_ALLOCATION(cudaMallocAsync, legacy)
LOCKSTEP_WRAP_POOL_ALLOCATION(cudaMallocFromPoolAsync, legacy)
LOCKSTEP_WRAP_RELEASE(cudaFree)
LOCKSTEP_WRAP_ORDERED_RELEASE(cudaFreeAsync)
LOCKSTEP_WRAP_RESET(cudaDeviceReset)
LOCKSTEP_WRAP_GRAPH_LAUNCH(cudaGraphLaunch)
LOCKSTEP_WRAP_PITCHED_ALLOCATION(cudaMallocPitch)
LOCKSTEP_WRAP_BOX_ALLOCATION(cudaMalloc3D)

LOCKSTEP_WRAP_REGISTRATION(hipHostRegister)
LOCKSTEP_WRAP_SYMBOL_ADDRESS(hipGetSymbolAddress)
LOCKSTEP_WRAP_RELEASE(hipFree)
LOCKSTEP_WRAP_RELEASE(hipHostFree)
LOCKSTEP_WRAP_RELEASE(hipFreeHost)
LOCKSTEP_WRAP_RELEASE(hipHostUnregister)
LOCKSTEP_WRAP_ORDERED_RELEASE(hipFreeAsync)
LOCKSTEP_WRAP_RESET(hipDeviceReset)
LOCKSTEP_WRAP_CONFIGURATION(__hipPushCallConfiguration)
LOCKSTEP_WRAP_LAUNCH(hipLaunchKernel, std::size_t, legacy)
LOCKSTEP_WRAP_LAUNCH(hipLaunchCooperativeKernel, unsigned, legacy)
LOCKSTEP_WRAP_LAUNCH(lockstep_launch_parent, std::size_t, legacy)
LOCKSTEP_WRAP_LAUNCH(lockstep_launch_cooperative_parent, unsigned, legacy)

// Not every release of ROCm has these.
#pragma weak __real_hipLaunchKernel_spt
#pragma weak __real_hipLaunchCooperativeKernel_spt
LOCKSTEP_WRAP_LAUNCH(hipLaunchKernel_spt, std::size_t, per_thread)
LOCKSTEP_WRAP_LAUNCH(hipLaunchCooperativeKernel_spt, std::uint32_t, per_thread)

}  // namespace lockstep::detail::record
