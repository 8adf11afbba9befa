// The recorder's part for NVIDIA's runtime.
#include <stdexcept>
#include <thread>

#include "backend.hpp"
#include "wrappers.hpp"

namespace lockstep::detail::record {

// The count of parameters shows only as an error, which would replace the last error of the program's thread.
std::optional<KernelDescription> describe_kernel([[maybe_unused]] const void* kernel) {
#if CUDART_VERSION < 12040
  throw std::runtime_error("recording needs CUDA 12.4 or later");
#else
  int device = 0;
  if (cudaGetDevice(&device) != cudaSuccess) return std::nullopt;
  std::optional<KernelDescription> found;
  cudaError_t error = cudaSuccess;
  std::thread([&] {
    const char* name = nullptr;
    error = cudaSetDevice(device);
    if (error == cudaSuccess) error = cudaFuncGetName(&name, kernel);
    if (error != cudaSuccess) return;
    KernelDescription description{name, "", {}};
    std::size_t offset = 0, size = 0;
    while (cudaFuncGetParamInfo(kernel, description.parameter_sizes.size(), &offset, &size) == cudaSuccess) {
      description.parameter_sizes.push_back(size);
    }
    found = description;
  }).join();
  if (error == cudaErrorCallRequiresNewerDriver)
    throw std::runtime_error("recording needs a driver for CUDA 12.4 or later");
  return found;
#endif
}

LOCKSTEP_WRAP_CONFIGURATION(__cudaPushCallConfiguration)
LOCKSTEP_WRAP_ORDERED_ALLOCATION(cudaMallocAsync_ptsz, per_thread)
LOCKSTEP_WRAP_POOL_ALLOCATION(cudaMallocFromPoolAsync_ptsz, per_thread)
LOCKSTEP_WRAP_ORDERED_RELEASE(cudaFreeAsync_ptsz)
LOCKSTEP_WRAP_GRAPH_LAUNCH(cudaGraphLaunch_ptsz)
LOCKSTEP_WRAP_LAUNCH(cudaLaunchKernel_ptsz, std::size_t, per_thread)
LOCKSTEP_WRAP_LAUNCH(cudaLaunchCooperativeKernel_ptsz, std::size_t, per_thread)

// What <<<>>> calls in newer toolkits. Older ones have neither the functions nor a call of them.
#pragma weak __real___cudaLaunchKernel
#pragma weak __real___cudaLaunchKernel_ptsz
LOCKSTEP_WRAP_LAUNCH(__cudaLaunchKernel, std::size_t, legacy)
LOCKSTEP_WRAP_LAUNCH(__cudaLaunchKernel_ptsz, std::size_t, per_thread)

#define LOCKSTEP_WRAP_CONFIGURED_LAUNCH(name, meant)                                              \
  LOCKSTEP_WRAP(name, const cudaLaunchConfig_t* how, const void* kernel, void** arguments) {      \
    const auto call = [&] { return __real_##name(how, kernel, arguments); };                      \
    if (how == nullptr) return call();                                                            \
    const Extent grid{how->gridDim.x, how->gridDim.y, how->gridDim.z};                            \
    const Extent block{how->blockDim.x, how->blockDim.y, how->blockDim.z};                        \
    return launch({LOCKSTEP_CALLER, kernel, grid, block, arguments, (meant)(how->stream)}, call); \
  }
LOCKSTEP_WRAP_CONFIGURED_LAUNCH(cudaLaunchKernelExC, legacy)
LOCKSTEP_WRAP_CONFIGURED_LAUNCH(cudaLaunchKernelExC_ptsz, per_thread)

}  // namespace lockstep::detail::record
