// What the functions of cuBLAS's table call.
#pragma once

#include <cublas_v2.h>

#include "libraries/common/work.hpp"

struct cublasContext {
  cudaStream_t stream = nullptr;
};

namespace lockstep::detail::cublas {

using namespace libraries;

inline cublasStatus_t status_of(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_EXECUTION_FAILED;
}

inline void create(cublasHandle_t* handle) { *handle = new cublasContext; }
inline void destroy(cublasHandle_t handle) { delete handle; }
inline void set_stream(cublasHandle_t handle, cudaStream_t stream) { handle->stream = stream; }

template <class T>
void axpy(cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y, int incy) {
  require(handle != nullptr, CUBLAS_STATUS_NOT_INITIALIZED);
  require(incx > 0 && incy > 0, CUBLAS_STATUS_NOT_SUPPORTED);
  if (n <= 0) return;
  queue(handle->stream, [=, factor = *alpha](Work& work) {
    work.reads("x", runs(x, 1, n, incx));
    work.updates("y", runs(y, 1, n, incy));
    work.share(n, [&](uint64_t first, uint64_t end) {
      for (uint64_t i = first; i < end; ++i) y[i * incy] += factor * x[i * incx];
    });
  });
}

}  // namespace lockstep::detail::cublas
