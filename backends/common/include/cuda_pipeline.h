// Asynchronous copies from global to shared memory, in their C form. Here a copy is complete when it returns.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __CUDACC__
// The last `zeros` of the bytes are not read, and become zero.
__device__ inline void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  __builtin_memcpy(to, from, bytes - zeros);
  __builtin_memset(static_cast<char*>(to) + (bytes - zeros), 0, zeros);
}

__device__ inline void __pipeline_commit() {}
__device__ inline void __pipeline_wait_prior(size_t /*batches*/) {}
__device__ inline void __pipeline_arrive_on(uint64_t* /*barrier*/) {}
#endif
