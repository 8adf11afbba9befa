// The mapping's part for C++: CUDA's overloads, and the way from ROCm's <<<>>> into cudaLaunchKernel.
#pragma once

#include "native.hpp"

namespace lockstep {
namespace detail {
namespace hip {

// How often the program has reset a device. The library's work space needs to know.
unsigned count_resets(int device);

// Keeps a launch's shape for the kernel's stub, unless the launch is refused already.
cudaError_t begin_launch(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream);

}  // namespace hip
}  // namespace detail
}  // namespace lockstep

// CUB chooses its launches by the architecture that it reads here, and its kernels by __CUDA_ARCH__.
#if defined(__LOCKSTEP_CUDA_ARCH__) && __LOCKSTEP_CUDA_ARCH__ != 800
static inline cudaError_t cudaFuncGetAttributes_as_compiled(cudaFuncAttributes* attributes, const void* kernel) {
  const cudaError_t error = cudaFuncGetAttributes(attributes, kernel);
  if (error == cudaSuccess) attributes->ptxVersion = attributes->binaryVersion = __LOCKSTEP_CUDA_ARCH__ / 10;
  return error;
}
#define cudaFuncGetAttributes cudaFuncGetAttributes_as_compiled
#endif

#ifdef __HIP__
// Clang ends every <<<>>> in a call of the symbol hipLaunchKernel. In this file that symbol is this function.
static int lockstep_end_launch(const void*, dim3, dim3, void**, size_t, cudaStream_t) __asm__("hipLaunchKernel");
#ifndef __HIP_DEVICE_COMPILE__
__attribute__((used))
#endif
static inline int
lockstep_end_launch(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                    cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
#endif

#include "../../common/api/cpp_api.hpp"

#ifdef __HIP__
// Clang begins every <<<>>> with a call of the function last declared under this name, and launches only if it
// returns zero.
static inline int __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                             cudaStream_t stream = nullptr) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  stream = lockstep::detail::own_stream(stream);
#endif
  return lockstep::detail::hip::begin_launch(grid, block, shared_bytes, stream);
}
#endif
