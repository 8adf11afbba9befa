// The functions that take 64-bit sizes, and the element type as an argument. Like NVIDIA's, getrf and potrf compute in
// the type of the matrix, whatever they are told.
#include "generic.hpp"

#include <climits>

namespace lockstep::detail::cusolver {
namespace {

// LAPACK and hipSOLVER take 32-bit sizes.
int narrow(int64_t size) {
  require(size <= INT_MAX, CUSOLVER_STATUS_NOT_SUPPORTED);
  return static_cast<int>(std::max<int64_t>(size, -1));
}

Matrix matrix(cudaDataType type, const void* first, int64_t rows, int64_t columns, int64_t leading) {
  require_valid(type == CUDA_R_32F || type == CUDA_R_64F || is_complex(type));
  return {type, first, narrow(rows), narrow(columns), narrow(leading)};
}

}  // namespace

void generic_getrf(cusolverDnHandle_t handle, cusolverDnParams_t, int64_t m, int64_t n, cudaDataType a_type, void* a,
                   int64_t lda, int64_t* pivots, cudaDataType, void*, size_t, void*, size_t, int* info) {
  checked::getrf(handle, matrix(a_type, a, m, n, lda), pivots, info);
}

void generic_getrs(cusolverDnHandle_t handle, cusolverDnParams_t, cublasOperation_t trans, int64_t n, int64_t nrhs,
                   cudaDataType a_type, const void* a, int64_t lda, const int64_t* pivots, cudaDataType b_type, void* b,
                   int64_t ldb, int* info) {
  require_valid(b_type == a_type);
  checked::getrs(handle, trans, matrix(a_type, a, n, n, lda), pivots, matrix(b_type, b, n, nrhs, ldb), info);
}

void generic_potrf(cusolverDnHandle_t handle, cusolverDnParams_t, cublasFillMode_t uplo, int64_t n, cudaDataType a_type,
                   void* a, int64_t lda, cudaDataType, void*, size_t, void*, size_t, int* info) {
  checked::potrf(handle, uplo, matrix(a_type, a, n, n, lda), info);
}

void generic_potrs(cusolverDnHandle_t handle, cusolverDnParams_t, cublasFillMode_t uplo, int64_t n, int64_t nrhs,
                   cudaDataType a_type, const void* a, int64_t lda, cudaDataType b_type, void* b, int64_t ldb,
                   int* info) {
  require_valid(b_type == a_type);
  checked::potrs(handle, uplo, matrix(a_type, a, n, n, lda), matrix(b_type, b, n, nrhs, ldb), info);
}

void generic_geqrf(cusolverDnHandle_t handle, cusolverDnParams_t, int64_t m, int64_t n, cudaDataType a_type, void* a,
                   int64_t lda, cudaDataType tau_type, void* tau, cudaDataType compute_type, void*, size_t, void*,
                   size_t, int* info) {
  require_valid(tau_type == a_type && compute_type == a_type);
  checked::geqrf(handle, matrix(a_type, a, m, n, lda), tau, info);
}

void generic_syevd(cusolverDnHandle_t handle, cusolverDnParams_t, cusolverEigMode_t jobz, cublasFillMode_t uplo,
                   int64_t n, cudaDataType a_type, void* a, int64_t lda, cudaDataType w_type, void* w,
                   cudaDataType compute_type, void*, size_t, void*, size_t, int* info, std::optional<int64_t> count) {
  require_valid(w_type == real_type(a_type) && compute_type == a_type);
  EigenOptions options;
  options.is_generic = true;
  if (count) options.batch = narrow(*count);
  checked::syev(handle, {jobz, uplo, matrix(a_type, a, n, n, lda), w}, info, options);
}

void generic_syevdx(cusolverDnHandle_t handle, cusolverDnParams_t, cusolverEigMode_t jobz, cusolverEigRange_t range,
                    cublasFillMode_t uplo, int64_t n, cudaDataType a_type, void* a, int64_t lda, void* vl, void* vu,
                    int64_t il, int64_t iu, int64_t* found, cudaDataType w_type, void* w, cudaDataType compute_type,
                    void*, size_t, void*, size_t, int* info) {
  require_valid(w_type == real_type(a_type) && compute_type == a_type && found != nullptr);
  const auto bound = [&](void* value) -> double {
    if (range != CUSOLVER_EIG_RANGE_V) return 0;
    return is_single(w_type) ? target(static_cast<float*>(value)) : target(static_cast<double*>(value));
  };
  const auto number = [&](int64_t value) { return range == CUSOLVER_EIG_RANGE_I ? narrow(value) : 0; };
  EigenOptions options;
  options.is_generic = true;
  options.selection = {range, bound(vl), bound(vu), number(il), number(iu)};
  *found = checked::syev(handle, {jobz, uplo, matrix(a_type, a, n, n, lda), w}, info, options);
}

void generic_gesvd(cusolverDnHandle_t handle, cusolverDnParams_t, signed char jobu, signed char jobvt, int64_t m,
                   int64_t n, cudaDataType a_type, void* a, int64_t lda, cudaDataType s_type, void* s,
                   cudaDataType u_type, void* u, int64_t ldu, cudaDataType vt_type, void* vt, int64_t ldvt,
                   cudaDataType compute_type, void*, size_t, void*, size_t, int* info) {
  require_valid(s_type == real_type(a_type) && u_type == a_type && vt_type == a_type && compute_type == a_type);
  checked::gesvd(handle, jobu, jobvt, matrix(a_type, a, m, n, lda), s, matrix(u_type, u, 0, 0, ldu),
                 matrix(vt_type, vt, 0, 0, ldvt), info);
}

void generic_gesvdp(cusolverDnHandle_t handle, cusolverDnParams_t, cusolverEigMode_t jobz, int econ, int64_t m,
                    int64_t n, cudaDataType a_type, void* a, int64_t lda, cudaDataType s_type, void* s,
                    cudaDataType u_type, void* u, int64_t ldu, cudaDataType v_type, void* v, int64_t ldv,
                    cudaDataType compute_type, void*, size_t, void*, size_t, int* info, double* perturbation) {
  require_valid(s_type == real_type(a_type) && u_type == a_type && v_type == a_type && compute_type == a_type);
  checked::gesvdj(handle, jobz, econ != 0, matrix(a_type, a, m, n, lda), s, matrix(u_type, u, 0, 0, ldu),
                  matrix(v_type, v, 0, 0, ldv), info, nullptr);
  // NVIDIA's polar decomposition perturbs a singular matrix. No backend's method does.
  if (perturbation != nullptr) *perturbation = 0;
}

}  // namespace lockstep::detail::cusolver
