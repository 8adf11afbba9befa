// cuSOLVER's operations with the checks of their arguments, which its typed and its generic functions share.
#pragma once

#include <optional>

#include "problems.hpp"

namespace lockstep::detail::cusolver {

// Refuses a wrong argument, and writes its position, negated, to `info`. Positions are those of NVIDIA's library, which
// does not count the handle, and for most generic functions gives those of the typed ones.
class Checks {
 public:
  Checks(cusolverDnHandle_t handle, int* info) : handle_(handle), info_(info) {
    require(handle != nullptr, CUSOLVER_STATUS_NOT_INITIALIZED);
  }

  void operator()(bool is_valid, int position) const {
    if (is_valid) return;
    report(-position);
    refuse(CUSOLVER_STATUS_INVALID_VALUE);
  }

  void report(int value, int count = 1) const {
    if (info_ != nullptr && count > 0) backend::set_info(handle_, info_, count, value);
  }

 private:
  cusolverDnHandle_t handle_;
  int* info_;
};

inline void require_valid(bool is_valid) { require(is_valid, CUSOLVER_STATUS_INVALID_VALUE); }
inline bool is_triangle(cublasFillMode_t fill) {
  return fill == CUBLAS_FILL_MODE_LOWER || fill == CUBLAS_FILL_MODE_UPPER;
}
inline bool has_room(const Matrix& matrix) { return matrix.leading >= std::max(matrix.rows, 1); }

// The eigenvalues above `lower` and up to `upper`, or those numbered from `first` to `last`.
struct Selection {
  cusolverEigRange_t range;
  double lower, upper;
  int first, last;
};

// What a function asks beyond the problem itself.
struct EigenOptions {
  Jacobi* jacobi = nullptr;
  std::optional<int> batch = {};
  std::optional<Selection> selection = {};
  bool is_generic = false;
};

namespace checked {

void getrf(cusolverDnHandle_t handle, Matrix a, Pivots pivots, int* info);
void getrs(cusolverDnHandle_t handle, cublasOperation_t operation, Matrix a, Pivots pivots, Matrix b, int* info);
void potrf(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info);
void potri(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info);
void potrs(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, Matrix b, int* info);
void potrf_batched(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info, int count);
void potrs_batched(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, Matrix b, int* info, int count);
void sytrf(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* pivots, int lwork, int* info);
void geqrf(cusolverDnHandle_t handle, Matrix a, void* tau, int* info);
void orgqr(cusolverDnHandle_t handle, Matrix a, Matrix tau, int* info);
void ormqr(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t operation, Matrix a, Matrix tau,
           Matrix c, int* info);

// Returns how many eigenvalues each problem gives.
int syev(cusolverDnHandle_t handle, const Eigenproblem& problem, int* info, const EigenOptions& options = {});

// Of `u` and `v`, these take only the address and the leading dimension.
void gesvd(cusolverDnHandle_t handle, char left_job, char right_job, Matrix a, void* values, Matrix u, Matrix v,
           int* info);
void gesvdj(cusolverDnHandle_t handle, cusolverEigMode_t mode, bool is_thin, Matrix a, void* values, Matrix u, Matrix v,
            int* info, Jacobi* jacobi);
void gesvdj_batched(cusolverDnHandle_t handle, cusolverEigMode_t mode, Matrix a, void* values, Matrix u, Matrix v,
                    int lwork, int* info, Jacobi* jacobi, int count);

}  // namespace checked
}  // namespace lockstep::detail::cusolver
