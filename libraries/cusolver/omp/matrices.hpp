// Elements, scratch matrices and the steps that several of the CPU's solvers share.
#pragma once

#include <complex>
#include <functional>

#include "lapack.hpp"
#include "libraries/common/work.hpp"

namespace lockstep::detail::cusolver {

using Number = std::complex<double>;

Number get(const Matrix& matrix, size_t row, size_t column);
void set(const Matrix& matrix, size_t row, size_t column, Number value);

// A matrix that owns its elements, which begin without values. There is room for one more column behind it.
class Scratch : public Matrix {
 public:
  Scratch(cudaDataType type, int rows, int columns = 1);

 private:
  std::unique_ptr<char[]> bytes_;
};

Scratch copy_of(const Matrix& matrix);

// The complex gemv of OpenBLAS 0.3.21 loads one element beyond its vector. Where LAPACK passes it a row, that may lie a
// column beyond the matrix, on a page that does not exist. So such routines get this: for a complex matrix it is a
// copy with room behind it, which goes back when it ends. `fill` is the part that the routine changes.
class StandIn : public Matrix {
 public:
  explicit StandIn(const Matrix& original, cublasFillMode_t fill = CUBLAS_FILL_MODE_FULL);
  ~StandIn();

 private:
  Matrix original_;
  cublasFillMode_t fill_;
  Scratch copy_;
};

// Calls `routine` first to ask how much workspace it wants, and then with that much. `a` is the largest
// matrix of the call.
void with_workspace(const Matrix& a, const std::function<void(const Matrix& workspace, int length)>& routine);

// Subtracts a times b, or times its adjoint, from c.
void subtract_product(const Matrix& a, const Matrix& b, char b_operation, const Matrix& c);
// `routine` is trsm or trmm, and `options` are its four letters.
void apply_triangle(const Routine& routine, std::array<char, 4> options, const Matrix& triangle, const Matrix& b);
// Returns the order of the first leading minor that is not positive, or zero.
int factor_cholesky(cublasFillMode_t fill, const Matrix& a);

inline Rows bytes_of(const Matrix& matrix) {
  const size_t size = size_of(matrix.type);
  return {matrix.first, matrix.rows * size, static_cast<size_t>(matrix.columns), matrix.leading * size};
}

// `use` is Work's reads, writes or updates.
using Use = void (Work::*)(const char*, const Rows&);
void use_triangle(Work& work, Use use, const char* argument, cublasFillMode_t fill, const Matrix& a);

// Queues `count` problems, and puts what `solve` returns for each into `info`, unless that is null. A single problem
// has the BLAS's own threads, and those of a batch are shared among the runtime's.
void queue_problems(cusolverDnHandle_t handle, int* info, int count,
                    const std::function<int(Work&, size_t index)>& solve);

}  // namespace lockstep::detail::cusolver
