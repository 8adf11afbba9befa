// The mapping on HIP's NVIDIA platform. The table's functions go through HIP. What ROCm needs adapted is CUDA's own.
#pragma once

#include <hip/hip_runtime_api.h>

// HIP calls this for one attribute that the mapping does not offer. Without it, programs link with no driver present.
#pragma weak cuDeviceGetAttribute

#include <lockstep/hip/names.hpp>

#include <lockstep/hip/functions.hpp>

#include "../../common/api/overloads.hpp"

inline cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                                        cudaStream_t stream = nullptr) {
  return cudaMemPrefetchAsync_v2(pointer, bytes, location, flags, stream);
}

inline cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
  return cudaMemAdvise_v2(pointer, bytes, hipMemoryAdviseTocudaMemoryAdvise(advice), location);
}
