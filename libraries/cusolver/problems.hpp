// The problems that cuSOLVER's functions come down to, without their element types, and each backend's way to solve
// them.
#pragma once

#include <cusolverDn.h>

#include <algorithm>
#include <memory>

#include "libraries/common/calls.hpp"

namespace lockstep::detail::cusolver {

using namespace libraries;

// Each backend defines these: what it keeps for a handle, and of the last call that had some Jacobi settings.
struct Engine;
struct Outcome;

struct Jacobi {
  double tolerance = 0;  // Zero asks for the precision of the type.
  int most_sweeps = 100;
  bool sorts_batches = true;
  // Of the last call.
  bool was_batched = false;
  bool was_empty = true;
  std::shared_ptr<Outcome> outcome;
};

struct Convergence {
  double residual;
  int sweeps;
};

// The element types are CUDA_R_32F, CUDA_R_64F, CUDA_C_32F and CUDA_C_64F.
inline bool is_complex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F; }
inline bool is_single(cudaDataType type) { return type == CUDA_R_32F || type == CUDA_C_32F; }
inline cudaDataType real_type(cudaDataType type) { return is_single(type) ? CUDA_R_32F : CUDA_R_64F; }
inline size_t size_of(cudaDataType type) { return size_t{is_single(type) ? 4U : 8U} * (is_complex(type) ? 2 : 1); }

// Stored by columns. A vector is one column.
struct Matrix {
  Matrix() = default;
  Matrix(cudaDataType type, const void* first, int rows, int columns, int leading)
      : type(type), first(const_cast<void*>(first)), rows(rows), columns(columns), leading(leading) {}
  Matrix(cudaDataType type, const void* first, int length) : Matrix(type, first, length, 1, length) {}

  void* at(size_t row, size_t column) const {
    return static_cast<char*>(first) + (row + column * leading) * size_of(type);
  }
  Matrix block(int row, int column, int height, int width) const {
    return {type, at(row, column), height, width, leading};
  }
  // Among matrices of this shape that follow each other. An absent matrix stays absent.
  Matrix in_batch(size_t index) const {
    return {type, first != nullptr ? at(0, index * columns) : nullptr, rows, columns, leading};
  }
  int diagonal() const { return std::min(rows, columns); }

  cudaDataType type = CUDA_R_32F;
  void* first = nullptr;
  int rows = 0, columns = 0, leading = 1;
};

// Row numbers from 1. Without them, no rows are exchanged.
struct Pivots {
  Pivots(const int* numbers) : first(const_cast<int*>(numbers)) {}
  Pivots(const int64_t* numbers) : first(const_cast<int64_t*>(numbers)), is_wide(true) {}

  void* first;
  bool is_wide = false;
};

struct Eigenproblem {
  cusolverEigMode_t mode;
  cublasFillMode_t fill;
  Matrix a;
  void* values;
  // With a second matrix, the problem is the generalized one of that form.
  bool is_generalized = false;
  Matrix b = {};
  cusolverEigType_t form = CUSOLVER_EIG_TYPE_1;
};

struct SingularProblem {
  char left_job, right_job;  // LAPACK's A, S, O and N.
  Matrix a;
  void* values;
  Matrix u, v;  // They have no rows unless their job is A or S.
  // If so, `v` receives V rather than its adjoint, and the jobs are the same and not O.
  bool gives_v = false;
};

// The arguments of these have been checked, and no problem is empty. `info` is on the device, with one number for each
// problem, or is null. Where `jacobi` is not null, its outcome tells of this call afterwards.
namespace backend {

std::shared_ptr<Engine> make_engine();
void set_info(cusolverDnHandle_t handle, int* info, int count, int value);
Convergence convergence(cusolverDnHandle_t handle, const Outcome& outcome);

void getrf(cusolverDnHandle_t handle, Matrix a, Pivots pivots, int* info);
void potrf(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info);
void potri(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info);
void sytrf(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* pivots, int* info);

// These cannot fail, so they have no `info`.
void getrs(cusolverDnHandle_t handle, cublasOperation_t operation, Matrix a, Pivots pivots, Matrix b);
void potrs(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, Matrix b);
void geqrf(cusolverDnHandle_t handle, Matrix a, void* tau);
void orgqr(cusolverDnHandle_t handle, Matrix a, Matrix tau);
void ormqr(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t operation, Matrix a, Matrix tau,
           Matrix c);

// Here a matrix's `first` is the address of `count` pointers.
void potrf_batched(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info, int count);
void potrs_batched(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, Matrix b, int count);

// Here `count` problems follow each other in each array.
void syev(cusolverDnHandle_t handle, const Eigenproblem& problem, int* info, int count, Jacobi* jacobi);
void gesvd(cusolverDnHandle_t handle, const SingularProblem& problem, int* info, int count, Jacobi* jacobi);

}  // namespace backend
}  // namespace lockstep::detail::cusolver

struct cusolverDnContext {
  cudaStream_t stream = nullptr;
  cusolverDeterministicMode_t determinism = CUSOLVER_DETERMINISTIC_RESULTS;
  std::shared_ptr<lockstep::detail::cusolver::Engine> engine = lockstep::detail::cusolver::backend::make_engine();
};
