// What the functions of cuSOLVER's table call. Those here drop the element type, and the workspace.
#pragma once

#include "generic.hpp"

namespace lockstep::detail::cusolver {

template <class T>
constexpr cudaDataType type_of = std::is_same_v<T, float>       ? CUDA_R_32F
                                 : std::is_same_v<T, double>    ? CUDA_R_64F
                                 : std::is_same_v<T, cuComplex> ? CUDA_C_32F
                                                                : CUDA_C_64F;

template <class T>
Matrix matrix(const T* first, int rows, int columns, int leading) {
  return {type_of<T>, first, rows, columns, leading};
}

template <class T>
void getrf(cusolverDnHandle_t handle, int m, int n, T* a, int lda, T*, int* pivots, int* info) {
  checked::getrf(handle, matrix(a, m, n, lda), pivots, info);
}

template <class T>
void getrs(cusolverDnHandle_t handle, cublasOperation_t trans, int n, int nrhs, const T* a, int lda, const int* pivots,
           T* b, int ldb, int* info) {
  checked::getrs(handle, trans, matrix(a, n, n, lda), pivots, matrix(b, n, nrhs, ldb), info);
}

template <class T>
void potrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* a, int lda, T*, int, int* info) {
  checked::potrf(handle, uplo, matrix(a, n, n, lda), info);
}

template <class T>
void potri(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* a, int lda, T*, int, int* info) {
  checked::potri(handle, uplo, matrix(a, n, n, lda), info);
}

template <class T>
void potrs(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs, const T* a, int lda, T* b, int ldb,
           int* info) {
  checked::potrs(handle, uplo, matrix(a, n, n, lda), matrix(b, n, nrhs, ldb), info);
}

template <class T>
void potrf_batched(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T** a, int lda, int* info, int count) {
  checked::potrf_batched(handle, uplo, {type_of<T>, a, n, n, lda}, info, count);
}

template <class T>
void potrs_batched(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs, T** a, int lda, T** b, int ldb,
                   int* info, int count) {
  checked::potrs_batched(handle, uplo, {type_of<T>, a, n, n, lda}, {type_of<T>, b, n, nrhs, ldb}, info, count);
}

template <class T>
void sytrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* a, int lda, int* pivots, T*, int lwork,
           int* info) {
  checked::sytrf(handle, uplo, matrix(a, n, n, lda), pivots, lwork, info);
}

template <class T>
void geqrf(cusolverDnHandle_t handle, int m, int n, T* a, int lda, T* tau, T*, int, int* info) {
  checked::geqrf(handle, matrix(a, m, n, lda), tau, info);
}

template <class T>
void orgqr(cusolverDnHandle_t handle, int m, int n, int k, T* a, int lda, const T* tau, T*, int, int* info) {
  checked::orgqr(handle, matrix(a, m, n, lda), {type_of<T>, tau, k}, info);
}

template <class T>
void ormqr(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t trans, int m, int n, int k, const T* a,
           int lda, const T* tau, T* c, int ldc, T*, int, int* info) {
  checked::ormqr(handle, side, trans, matrix(a, side == CUBLAS_SIDE_LEFT ? m : n, k, lda), {type_of<T>, tau, k},
                 matrix(c, m, n, ldc), info);
}

template <class T>
void syevd(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* a, int lda, void* w, T*,
           int, int* info) {
  checked::syev(handle, {jobz, uplo, matrix(a, n, n, lda), w}, info);
}

template <class T>
void syevdx(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cusolverEigRange_t range, cublasFillMode_t uplo, int n,
            T* a, int lda, double vl, double vu, int il, int iu, int* found, void* w, T*, int, int* info) {
  require_valid(found != nullptr);
  *found = checked::syev(handle, {jobz, uplo, matrix(a, n, n, lda), w}, info,
                         {nullptr, {}, Selection{range, vl, vu, il, iu}});
}

template <class T>
void syevj(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* a, int lda, void* w, T*,
           int, int* info, Jacobi* jacobi) {
  checked::syev(handle, {jobz, uplo, matrix(a, n, n, lda), w}, info, {&target(jacobi)});
}

template <class T>
void syevj_batched(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* a, int lda,
                   void* w, T*, int, int* info, Jacobi* jacobi, int count) {
  checked::syev(handle, {jobz, uplo, matrix(a, n, n, lda), w}, info, {&target(jacobi), count});
}

template <class T>
void sygvd(cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n,
           T* a, int lda, T* b, int ldb, void* w, T*, int, int* info) {
  checked::syev(handle, {jobz, uplo, matrix(a, n, n, lda), w, true, matrix(b, n, n, ldb), itype}, info);
}

template <class T>
void sygvdx(cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz, cusolverEigRange_t range,
            cublasFillMode_t uplo, int n, T* a, int lda, T* b, int ldb, double vl, double vu, int il, int iu,
            int* found, void* w, T*, int, int* info) {
  require_valid(found != nullptr);
  *found = checked::syev(handle, {jobz, uplo, matrix(a, n, n, lda), w, true, matrix(b, n, n, ldb), itype}, info,
                         {nullptr, {}, Selection{range, vl, vu, il, iu}});
}

template <class T>
void sygvj(cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n,
           T* a, int lda, T* b, int ldb, void* w, T*, int, int* info, Jacobi* jacobi) {
  checked::syev(handle, {jobz, uplo, matrix(a, n, n, lda), w, true, matrix(b, n, n, ldb), itype}, info,
                {&target(jacobi)});
}

template <class T>
void gesvd(cusolverDnHandle_t handle, signed char jobu, signed char jobvt, int m, int n, T* a, int lda, void* s, T* u,
           int ldu, T* v, int ldv, T*, int, void*, int* info) {
  checked::gesvd(handle, jobu, jobvt, matrix(a, m, n, lda), s, matrix(u, 0, 0, ldu), matrix(v, 0, 0, ldv), info);
}

template <class T>
void gesvdj(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int econ, int m, int n, T* a, int lda, void* s, T* u,
            int ldu, T* v, int ldv, T*, int, int* info, Jacobi* jacobi) {
  checked::gesvdj(handle, jobz, econ != 0, matrix(a, m, n, lda), s, matrix(u, 0, 0, ldu), matrix(v, 0, 0, ldv), info,
                  &target(jacobi));
}

template <class T>
void gesvdj_batched(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int m, int n, T* a, int lda, void* s, T* u,
                    int ldu, T* v, int ldv, T*, int lwork, int* info, Jacobi* jacobi, int count) {
  checked::gesvdj_batched(handle, jobz, matrix(a, m, n, lda), s, matrix(u, 0, 0, ldu), matrix(v, 0, 0, ldv), lwork,
                          info, &target(jacobi), count);
}

}  // namespace lockstep::detail::cusolver
