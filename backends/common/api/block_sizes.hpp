// CUDA's search for the block size that keeps the most threads on a multiprocessor.
// The includer declares the rest of the runtime API, and lockstep::detail::refuse_call.
#pragma once

// `shared_bytes_for` gives the dynamic shared memory of a block size. Of sizes that do equally well, the largest wins.
// If no block fits, both results are zero.
template <class SharedBytes, class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int* grid_size, int* block_size, Kernel* kernel,
                                                                    SharedBytes shared_bytes_for,
                                                                    int block_size_limit = 0,
                                                                    unsigned flags = cudaOccupancyDefault) {
  if (grid_size == nullptr || block_size == nullptr || block_size_limit < 0) {
    return lockstep::detail::refuse_call(cudaErrorInvalidValue);
  }
  int device = 0;
  int multiprocessors = 0;
  cudaFuncAttributes attributes = {};
  cudaError_t error = cudaGetDevice(&device);
  if (error == cudaSuccess) error = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  if (error == cudaSuccess) error = cudaFuncGetAttributes(&attributes, kernel);
  if (error != cudaSuccess) return error;

  int largest = attributes.maxThreadsPerBlock;
  if (block_size_limit != 0 && block_size_limit < largest) largest = block_size_limit;
  int best_blocks = 0;
  int best_size = 0;
  // After the largest size come whole warps.
  for (int size = largest; size > 0; size = (size - 1) / 32 * 32) {
    int blocks = 0;
    error =
        cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, kernel, size, shared_bytes_for(size), flags);
    if (error != cudaSuccess) return error;
    if (blocks * size <= best_blocks * best_size) continue;
    best_blocks = blocks;
    best_size = size;
  }
  *grid_size = best_blocks * multiprocessors;
  *block_size = best_size;
  return cudaSuccess;
}

template <class SharedBytes, class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* grid_size, int* block_size, Kernel* kernel,
                                                           SharedBytes shared_bytes_for, int block_size_limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid_size, block_size, kernel, shared_bytes_for,
                                                                 block_size_limit);
}

template <class Kernel>
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, Kernel* kernel, int blocks, int block_size) {
  return cudaOccupancyAvailableDynamicSMemPerBlock(bytes, reinterpret_cast<const void*>(kernel), blocks, block_size);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int* grid_size, int* block_size, Kernel* kernel,
                                                        size_t shared_bytes = 0, int block_size_limit = 0,
                                                        unsigned flags = cudaOccupancyDefault) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
      grid_size, block_size, kernel, [shared_bytes](int) { return shared_bytes; }, block_size_limit, flags);
}
