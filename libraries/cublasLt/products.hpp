// Which products cuBLASLt offers.
#pragma once

#include "api.hpp"

namespace lockstep::detail::cublasLt {

inline bool is_byte_float(cudaDataType type) { return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2; }

inline bool takes_types(cublasComputeType_t compute, cudaDataType scale, cudaDataType a, cudaDataType b, cudaDataType c,
                        cudaDataType d) {
  const cudaDataType sum = cublas::scalar_type(compute, d);
  if (is_byte_float(a))
    return is_byte_float(b) && sum == CUDA_R_32F && scale == CUDA_R_32F && (cublas::is_half(c) || c == CUDA_R_32F) &&
           (d == c || is_byte_float(d));
  if (d == CUDA_R_8I) return cublas::is_product(sum, a, b, CUDA_R_32I) && scale == CUDA_R_32F && c == d;
  return cublas::is_product(sum, a, b, d) && scale == sum && c == d;
}

// It refuses a null handle.
inline cublas::Context context_of(cublasLtHandle_t handle, cudaStream_t stream) {
  cublas::Context context(reinterpret_cast<cublasHandle_t>(handle));
  context.stream = stream;
  return context;
}

// Refuses what `matmul` would refuse in these descriptors.
void check_product(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, cublasLtMatrixLayout_t a_layout,
                   cublasLtMatrixLayout_t b_layout, cublasLtMatrixLayout_t c_layout, cublasLtMatrixLayout_t d_layout);

}  // namespace lockstep::detail::cublasLt
