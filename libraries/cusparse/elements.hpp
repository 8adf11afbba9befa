// Elements whose type is known only at run time, on the host and on the device.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "operands.hpp"

namespace lockstep::detail::cusparse {

template <class Part>
__host__ __device__ double2 load_parts(const void* first, int64_t at, bool has_two) {
  const Part* parts = static_cast<const Part*>(first);
  if (has_two) return {static_cast<double>(parts[2 * at]), static_cast<double>(parts[2 * at + 1])};
  return {static_cast<double>(parts[at]), 0};
}

template <class Part, class Through = Part>
__host__ __device__ void store_parts(void* first, int64_t at, bool has_two, double2 value) {
  Part* parts = static_cast<Part*>(first);
  parts[has_two ? 2 * at : at] = static_cast<Part>(static_cast<Through>(value.x));
  if (has_two) parts[2 * at + 1] = static_cast<Part>(static_cast<Through>(value.y));
}

// Every type that size_of knows fits exactly.
__host__ __device__ inline double2 load_element(cudaDataType type, const void* first, int64_t at) {
  switch (type) {
    case CUDA_R_8I: return load_parts<int8_t>(first, at, false);
    case CUDA_R_32I: return load_parts<int32_t>(first, at, false);
    case CUDA_R_16F:
    case CUDA_C_16F: return load_parts<__half>(first, at, type == CUDA_C_16F);
    case CUDA_R_16BF:
    case CUDA_C_16BF: return load_parts<__nv_bfloat16>(first, at, type == CUDA_C_16BF);
    case CUDA_R_32F:
    case CUDA_C_32F: return load_parts<float>(first, at, type == CUDA_C_32F);
    default: return load_parts<double>(first, at, type == CUDA_C_64F);
  }
}

__host__ __device__ inline void store_element(cudaDataType type, void* first, int64_t at, double2 value) {
  switch (type) {
    case CUDA_R_8I: return store_parts<int8_t, int64_t>(first, at, false, value);
    case CUDA_R_32I: return store_parts<int32_t, int64_t>(first, at, false, value);
    case CUDA_R_16F:
    case CUDA_C_16F: return store_parts<__half, float>(first, at, type == CUDA_C_16F, value);
    case CUDA_R_16BF:
    case CUDA_C_16BF: return store_parts<__nv_bfloat16, float>(first, at, type == CUDA_C_16BF, value);
    case CUDA_R_32F:
    case CUDA_C_32F: return store_parts<float>(first, at, type == CUDA_C_32F, value);
    default: return store_parts<double>(first, at, type == CUDA_C_64F, value);
  }
}

}  // namespace lockstep::detail::cusparse
