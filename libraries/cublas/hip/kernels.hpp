// The kernels for what hipBLAS lacks.
#pragma once

#include <algorithm>

#include "libraries/cublas/backend.hpp"

namespace lockstep::detail::cublas {

// Copies the stored elements of each member.
void copy_members(cudaStream_t stream, const Matrix& from, const Matrix& to, int count);

// Writes the address of each member of a strided batch.
void list_members(cudaStream_t stream, const Array& batch, void** list, int count);

// Starts enough threads for `count` items. The kernel steps through them by the size of its grid. A failure is
// reported by the launch itself, so an earlier error of the program's stays where it is.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), cudaStream_t stream, int64_t count, Parameters... arguments) {
  constexpr int64_t threads = 256, most_blocks = 1 << 16;
  void* addresses[] = {&arguments...};
  const auto blocks = static_cast<unsigned>(std::clamp<int64_t>((count + threads - 1) / threads, 1, most_blocks));
  check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(blocks), dim3(threads), addresses, 0, stream));
}

#ifdef __CUDACC__
__device__ inline int64_t first_item() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline int64_t item_step() { return int64_t{gridDim.x} * blockDim.x; }
#endif

}  // namespace lockstep::detail::cublas
