// Elements whose type is known only at run time. Kernels use these too.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <library_types.h>

#include <cstdint>

namespace lockstep::detail::cublas {

// Zero for a type that no function here takes.
__host__ __device__ inline int size_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I:
    case CUDA_R_8F_E4M3:
    case CUDA_R_8F_E5M2: return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_32F:
    case CUDA_R_32I: return 4;
    case CUDA_R_64F:
    case CUDA_R_64I:
    case CUDA_C_32F: return 8;
    case CUDA_C_64F: return 16;
    default: return 0;
  }
}

inline bool is_complex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F; }
inline bool is_half(cudaDataType type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }
// One of BLAS's four precisions.
inline bool is_standard(cudaDataType type) { return type == CUDA_R_32F || type == CUDA_R_64F || is_complex(type); }

inline cudaDataType real_of(cudaDataType type) {
  if (type == CUDA_C_32F) return CUDA_R_32F;
  return type == CUDA_C_64F ? CUDA_R_64F : type;
}

// These two take real types only.
__host__ __device__ inline double load(const void* first, cudaDataType type, int64_t i) {
  switch (type) {
    case CUDA_R_32F: return static_cast<const float*>(first)[i];
    case CUDA_R_16F: return __half2float(static_cast<const __half*>(first)[i]);
    case CUDA_R_16BF: return __bfloat162float(static_cast<const __nv_bfloat16*>(first)[i]);
    case CUDA_R_8I: return static_cast<const int8_t*>(first)[i];
    case CUDA_R_32I: return static_cast<const int32_t*>(first)[i];
    case CUDA_R_8F_E4M3: return static_cast<float>(static_cast<const __nv_fp8_e4m3*>(first)[i]);
    case CUDA_R_8F_E5M2: return static_cast<float>(static_cast<const __nv_fp8_e5m2*>(first)[i]);
    default: return static_cast<const double*>(first)[i];
  }
}

// Types of 8 bits saturate, and 32-bit integers wrap.
__host__ __device__ inline void store(void* first, cudaDataType type, int64_t i, double value) {
  const auto single = static_cast<float>(value);
  switch (type) {
    case CUDA_R_32F: static_cast<float*>(first)[i] = single; break;
    case CUDA_R_16F: static_cast<__half*>(first)[i] = __float2half(single); break;
    case CUDA_R_16BF: static_cast<__nv_bfloat16*>(first)[i] = __float2bfloat16(single); break;
    case CUDA_R_8I: static_cast<int8_t*>(first)[i] = static_cast<int8_t>(rint(fmin(fmax(value, -128.0), 127.0))); break;
    case CUDA_R_32I: static_cast<int32_t*>(first)[i] = static_cast<int32_t>(llrint(value)); break;
    case CUDA_R_64I: static_cast<int64_t*>(first)[i] = llrint(value); break;
    case CUDA_R_8F_E4M3: static_cast<__nv_fp8_e4m3*>(first)[i] = __nv_fp8_e4m3(single); break;
    case CUDA_R_8F_E5M2: static_cast<__nv_fp8_e5m2*>(first)[i] = __nv_fp8_e5m2(single); break;
    default: static_cast<double*>(first)[i] = value;
  }
}

}  // namespace lockstep::detail::cublas
