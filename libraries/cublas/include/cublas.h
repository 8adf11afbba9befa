// cuBLAS's legacy API, which has no handle, and takes letters for options and scalars by value.
#pragma once

#ifdef CUBLAS_API_H_
#error "cublas.h gives other meanings to the names of cublas_v2.h. Include only one of them, and before cublasLt.h"
#endif

#define CUBLAS_H_
#define LOCKSTEP_WITHOUT_CUBLAS_ALIASES
#include "cublas_api.h"

#define cublasStatus cublasStatus_t

#ifdef __cplusplus
extern "C" {
#endif

// The process's handle for the current device, which is made when it is first needed. It is null if that fails.
cublasHandle_t lockstep_cublas_handle(void);
cublasStatus_t lockstep_cublas_drop_handle(void);
// Keeps the status for cublasGetError, and returns the one that was kept before.
cublasStatus_t lockstep_cublas_keep(cublasStatus_t status);

#ifdef __cplusplus
}
#endif

static inline cublasStatus_t cublasInit(void) {
  return lockstep_cublas_handle() ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}
static inline cublasStatus_t cublasShutdown(void) { return lockstep_cublas_drop_handle(); }
static inline cublasStatus_t cublasGetError(void) { return lockstep_cublas_keep(CUBLAS_STATUS_SUCCESS); }
static inline cublasStatus_t cublasGetVersion(int* version) {
  return cublasGetVersion_v2(lockstep_cublas_handle(), version);
}
static inline cublasStatus_t cublasSetKernelStream(cudaStream_t stream) {
  return cublasSetStream_v2(lockstep_cublas_handle(), stream);
}

static inline cublasStatus_t cublasAlloc(int n, int element_size, void** address) {
  if (n <= 0 || element_size <= 0) return CUBLAS_STATUS_INVALID_VALUE;
  return cudaMalloc(address, (size_t)n * element_size) ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_SUCCESS;
}
static inline cublasStatus_t cublasFree(void* address) {
  return cudaFree(address) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS;
}

// The place of a letter among the options, in either case. Any other letter gives a value that the call refuses.
static inline int lockstep_cublas_option(const char* options, char letter) {
  int place = 0;
  while (options[place] && options[place] != (letter & ~0x20)) ++place;
  return place;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOCKSTEP_OP(letter) (cublasOperation_t) lockstep_cublas_option("NTC", letter)
#define LOCKSTEP_UPLO (cublasFillMode_t) lockstep_cublas_option("LU", uplo)
#define LOCKSTEP_SIDE (cublasSideMode_t) lockstep_cublas_option("LR", side)
#define LOCKSTEP_TRIANGLE LOCKSTEP_UPLO, LOCKSTEP_OP(trans), (cublasDiagType_t)lockstep_cublas_option("NU", diag)

// Each defines a function from its parameters, and the arguments that it passes to the one that takes a handle.
#define LOCKSTEP_ROUTINE(name, parameters, ...) \
  static inline void name parameters { lockstep_cublas_keep(name##_v2(lockstep_cublas_handle(), __VA_ARGS__)); }
#define LOCKSTEP_FUNCTION(Result, name, parameters, ...)                             \
  static inline Result name parameters {                                             \
    Result result;                                                                   \
    __builtin_memset(&result, 0, sizeof result);                                     \
    lockstep_cublas_keep(name##_v2(lockstep_cublas_handle(), __VA_ARGS__, &result)); \
    return result;                                                                   \
  }

// In all of these, T is the type of the elements and R is its real type.
#define LOCKSTEP_REDUCTION(Result, name, T) LOCKSTEP_FUNCTION(Result, name, (int n, const T* x, int incx), n, x, incx)
#define LOCKSTEP_DOT(name, T) \
  LOCKSTEP_FUNCTION(T, name, (int n, const T* x, int incx, const T* y, int incy), n, x, incx, y, incy)
#define LOCKSTEP_SCAL(name, T, Scalar) LOCKSTEP_ROUTINE(name, (int n, Scalar alpha, T* x, int incx), n, &alpha, x, incx)
#define LOCKSTEP_ROT(name, T, R, Sine) \
  LOCKSTEP_ROUTINE(name, (int n, T* x, int incx, T* y, int incy, R c, Sine s), n, x, incx, y, incy, &c, &s)
#define LOCKSTEP_GER(name, T)                                                                                      \
  LOCKSTEP_ROUTINE(name, (int m, int n, T alpha, const T* x, int incx, const T* y, int incy, T* a, int lda), m, n, \
                   &alpha, x, incx, y, incy, a, lda)

#define LOCKSTEP_TRIANGLE_VECTOR(P, job, T)                                                                           \
  LOCKSTEP_ROUTINE(P##tr##job, (char uplo, char trans, char diag, int n, const T* a, int lda, T* x, int incx),        \
                   LOCKSTEP_TRIANGLE, n, a, lda, x, incx)                                                             \
  LOCKSTEP_ROUTINE(P##tb##job, (char uplo, char trans, char diag, int n, int k, const T* a, int lda, T* x, int incx), \
                   LOCKSTEP_TRIANGLE, n, k, a, lda, x, incx)                                                          \
  LOCKSTEP_ROUTINE(P##tp##job, (char uplo, char trans, char diag, int n, const T* a, T* x, int incx),                 \
                   LOCKSTEP_TRIANGLE, n, a, x, incx)

// `full` begins the names for a full symmetric or Hermitian matrix, and `part` those for a banded or packed one.
#define LOCKSTEP_MIRRORED_VECTOR(full, part, T, R)                                                                   \
  LOCKSTEP_ROUTINE(full##mv,                                                                                         \
                   (char uplo, int n, T alpha, const T* a, int lda, const T* x, int incx, T beta, T* y, int incy),   \
                   LOCKSTEP_UPLO, n, &alpha, a, lda, x, incx, &beta, y, incy)                                        \
  LOCKSTEP_ROUTINE(                                                                                                  \
      part##bmv,                                                                                                     \
      (char uplo, int n, int k, T alpha, const T* a, int lda, const T* x, int incx, T beta, T* y, int incy),         \
      LOCKSTEP_UPLO, n, k, &alpha, a, lda, x, incx, &beta, y, incy)                                                  \
  LOCKSTEP_ROUTINE(part##pmv, (char uplo, int n, T alpha, const T* a, const T* x, int incx, T beta, T* y, int incy), \
                   LOCKSTEP_UPLO, n, &alpha, a, x, incx, &beta, y, incy)                                             \
  LOCKSTEP_ROUTINE(full##r, (char uplo, int n, R alpha, const T* x, int incx, T* a, int lda), LOCKSTEP_UPLO, n,      \
                   &alpha, x, incx, a, lda)                                                                          \
  LOCKSTEP_ROUTINE(part##pr, (char uplo, int n, R alpha, const T* x, int incx, T* a), LOCKSTEP_UPLO, n, &alpha, x,   \
                   incx, a)                                                                                          \
  LOCKSTEP_ROUTINE(full##r2, (char uplo, int n, T alpha, const T* x, int incx, const T* y, int incy, T* a, int lda), \
                   LOCKSTEP_UPLO, n, &alpha, x, incx, y, incy, a, lda)                                               \
  LOCKSTEP_ROUTINE(part##pr2, (char uplo, int n, T alpha, const T* x, int incx, const T* y, int incy, T* a),         \
                   LOCKSTEP_UPLO, n, &alpha, x, incx, y, incy, a)

#define LOCKSTEP_MIRRORED_MATRIX(full, T, Scalar)                                                                     \
  LOCKSTEP_ROUTINE(                                                                                                   \
      full##mm,                                                                                                       \
      (char side, char uplo, int m, int n, T alpha, const T* a, int lda, const T* b, int ldb, T beta, T* c, int ldc), \
      LOCKSTEP_SIDE, LOCKSTEP_UPLO, m, n, &alpha, a, lda, b, ldb, &beta, c, ldc)                                      \
  LOCKSTEP_ROUTINE(                                                                                                   \
      full##rk, (char uplo, char trans, int n, int k, Scalar alpha, const T* a, int lda, Scalar beta, T* c, int ldc), \
      LOCKSTEP_UPLO, LOCKSTEP_OP(trans), n, k, &alpha, a, lda, &beta, c, ldc)                                         \
  LOCKSTEP_ROUTINE(full##r2k,                                                                                         \
                   (char uplo, char trans, int n, int k, T alpha, const T* a, int lda, const T* b, int ldb,           \
                    Scalar beta, T* c, int ldc),                                                                      \
                   LOCKSTEP_UPLO, LOCKSTEP_OP(trans), n, k, &alpha, a, lda, b, ldb, &beta, c, ldc)

// P begins most names of a precision, `index` those that return an index, and `norm` those of its norms.
#define LOCKSTEP_ANY(P, index, norm, T, R)                                                                             \
  LOCKSTEP_REDUCTION(int, index##amax, T)                                                                              \
  LOCKSTEP_REDUCTION(int, index##amin, T)                                                                              \
  LOCKSTEP_REDUCTION(R, norm##asum, T)                                                                                 \
  LOCKSTEP_REDUCTION(R, norm##nrm2, T)                                                                                 \
  LOCKSTEP_SCAL(P##scal, T, T)                                                                                         \
  LOCKSTEP_ROT(P##rot, T, R, T)                                                                                        \
  LOCKSTEP_ROUTINE(P##axpy, (int n, T alpha, const T* x, int incx, T* y, int incy), n, &alpha, x, incx, y, incy)       \
  LOCKSTEP_ROUTINE(P##copy, (int n, const T* x, int incx, T* y, int incy), n, x, incx, y, incy)                        \
  LOCKSTEP_ROUTINE(P##swap, (int n, T* x, int incx, T* y, int incy), n, x, incx, y, incy)                              \
  LOCKSTEP_ROUTINE(                                                                                                    \
      P##gemv, (char trans, int m, int n, T alpha, const T* a, int lda, const T* x, int incx, T beta, T* y, int incy), \
      LOCKSTEP_OP(trans), m, n, &alpha, a, lda, x, incx, &beta, y, incy)                                               \
  LOCKSTEP_ROUTINE(P##gbmv,                                                                                            \
                   (char trans, int m, int n, int kl, int ku, T alpha, const T* a, int lda, const T* x, int incx,      \
                    T beta, T* y, int incy),                                                                           \
                   LOCKSTEP_OP(trans), m, n, kl, ku, &alpha, a, lda, x, incx, &beta, y, incy)                          \
  LOCKSTEP_TRIANGLE_VECTOR(P, mv, T)                                                                                   \
  LOCKSTEP_TRIANGLE_VECTOR(P, sv, T)                                                                                   \
  LOCKSTEP_MIRRORED_MATRIX(P##sy, T, T)                                                                                \
  LOCKSTEP_ROUTINE(P##gemm,                                                                                            \
                   (char transa, char transb, int m, int n, int k, T alpha, const T* a, int lda, const T* b, int ldb,  \
                    T beta, T* c, int ldc),                                                                            \
                   LOCKSTEP_OP(transa), LOCKSTEP_OP(transb), m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc)           \
  LOCKSTEP_ROUTINE(                                                                                                    \
      P##trmm,                                                                                                         \
      (char side, char uplo, char trans, char diag, int m, int n, T alpha, const T* a, int lda, T* b, int ldb),        \
      LOCKSTEP_SIDE, LOCKSTEP_TRIANGLE, m, n, &alpha, a, lda, b, ldb, b, ldb)                                          \
  LOCKSTEP_ROUTINE(                                                                                                    \
      P##trsm,                                                                                                         \
      (char side, char uplo, char trans, char diag, int m, int n, T alpha, const T* a, int lda, T* b, int ldb),        \
      LOCKSTEP_SIDE, LOCKSTEP_TRIANGLE, m, n, &alpha, a, lda, b, ldb)

#define LOCKSTEP_REAL(P, index, T)                                                                               \
  LOCKSTEP_ANY(P, index, P, T, T)                                                                                \
  LOCKSTEP_DOT(P##dot, T)                                                                                        \
  LOCKSTEP_ROUTINE(P##rotg, (T * a, T * b, T * c, T * s), a, b, c, s)                                            \
  LOCKSTEP_ROUTINE(P##rotm, (int n, T* x, int incx, T* y, int incy, const T* param), n, x, incx, y, incy, param) \
  LOCKSTEP_ROUTINE(P##rotmg, (T * d1, T * d2, T * x1, const T* y1, T* param), d1, d2, x1, y1, param)             \
  LOCKSTEP_GER(P##ger, T)                                                                                        \
  LOCKSTEP_MIRRORED_VECTOR(P##sy, P##s, T, T)

// `mixed` begins the names of the routines with real scalars.
#define LOCKSTEP_COMPLEX(P, index, norm, mixed, T, R)                \
  LOCKSTEP_ANY(P, index, norm, T, R)                                 \
  LOCKSTEP_DOT(P##dotu, T)                                           \
  LOCKSTEP_DOT(P##dotc, T)                                           \
  LOCKSTEP_SCAL(mixed##scal, T, R)                                   \
  LOCKSTEP_ROT(mixed##rot, T, R, R)                                  \
  LOCKSTEP_ROUTINE(P##rotg, (T * a, T b, R * c, T * s), a, &b, c, s) \
  LOCKSTEP_GER(P##geru, T)                                           \
  LOCKSTEP_GER(P##gerc, T)                                           \
  LOCKSTEP_MIRRORED_VECTOR(P##he, P##h, T, R)                        \
  LOCKSTEP_MIRRORED_MATRIX(P##he, T, R)
// NOLINTEND(bugprone-macro-parentheses)

LOCKSTEP_REAL(cublasS, cublasIs, float)
LOCKSTEP_REAL(cublasD, cublasId, double)
LOCKSTEP_COMPLEX(cublasC, cublasIc, cublasSc, cublasCs, cuComplex, float)
LOCKSTEP_COMPLEX(cublasZ, cublasIz, cublasDz, cublasZd, cuDoubleComplex, double)
