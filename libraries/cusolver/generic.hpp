// The functions that take 64-bit sizes, and the element type as an argument.
#pragma once

#include "settings.hpp"

namespace lockstep::detail::cusolver {

void generic_getrf(cusolverDnHandle_t handle, cusolverDnParams_t, int64_t m, int64_t n, cudaDataType a_type, void* a,
                   int64_t lda, int64_t* pivots, cudaDataType, void*, size_t, void*, size_t, int* info);
void generic_getrs(cusolverDnHandle_t handle, cusolverDnParams_t, cublasOperation_t trans, int64_t n, int64_t nrhs,
                   cudaDataType a_type, const void* a, int64_t lda, const int64_t* pivots, cudaDataType b_type, void* b,
                   int64_t ldb, int* info);
void generic_potrf(cusolverDnHandle_t handle, cusolverDnParams_t, cublasFillMode_t uplo, int64_t n, cudaDataType a_type,
                   void* a, int64_t lda, cudaDataType, void*, size_t, void*, size_t, int* info);
void generic_potrs(cusolverDnHandle_t handle, cusolverDnParams_t, cublasFillMode_t uplo, int64_t n, int64_t nrhs,
                   cudaDataType a_type, const void* a, int64_t lda, cudaDataType b_type, void* b, int64_t ldb,
                   int* info);
void generic_geqrf(cusolverDnHandle_t handle, cusolverDnParams_t, int64_t m, int64_t n, cudaDataType a_type, void* a,
                   int64_t lda, cudaDataType tau_type, void* tau, cudaDataType compute_type, void*, size_t, void*,
                   size_t, int* info);
void generic_syevd(cusolverDnHandle_t handle, cusolverDnParams_t, cusolverEigMode_t jobz, cublasFillMode_t uplo,
                   int64_t n, cudaDataType a_type, void* a, int64_t lda, cudaDataType w_type, void* w,
                   cudaDataType compute_type, void*, size_t, void*, size_t, int* info,
                   std::optional<int64_t> count = {});
void generic_syevdx(cusolverDnHandle_t handle, cusolverDnParams_t, cusolverEigMode_t jobz, cusolverEigRange_t range,
                    cublasFillMode_t uplo, int64_t n, cudaDataType a_type, void* a, int64_t lda, void* vl, void* vu,
                    int64_t il, int64_t iu, int64_t* found, cudaDataType w_type, void* w, cudaDataType compute_type,
                    void*, size_t, void*, size_t, int* info);
void generic_gesvd(cusolverDnHandle_t handle, cusolverDnParams_t, signed char jobu, signed char jobvt, int64_t m,
                   int64_t n, cudaDataType a_type, void* a, int64_t lda, cudaDataType s_type, void* s,
                   cudaDataType u_type, void* u, int64_t ldu, cudaDataType vt_type, void* vt, int64_t ldvt,
                   cudaDataType compute_type, void*, size_t, void*, size_t, int* info);
void generic_gesvdp(cusolverDnHandle_t handle, cusolverDnParams_t, cusolverEigMode_t jobz, int econ, int64_t m,
                    int64_t n, cudaDataType a_type, void* a, int64_t lda, cudaDataType s_type, void* s,
                    cudaDataType u_type, void* u, int64_t ldu, cudaDataType v_type, void* v, int64_t ldv,
                    cudaDataType compute_type, void*, size_t, void*, size_t, int* info, double* perturbation);

}  // namespace lockstep::detail::cusolver
