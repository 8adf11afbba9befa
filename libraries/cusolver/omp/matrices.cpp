// Elements, scratch matrices and the steps that several of the CPU's solvers share.
#include "matrices.hpp"

#include <climits>
#include <cmath>
#include <cstring>

#include "libraries/common/blas_threads.hpp"

namespace lockstep::detail::cusolver {
namespace {

template <class Real>
Number load(const void* element, bool has_two_parts) {
  const auto* parts = static_cast<const Real*>(element);
  return {parts[0], has_two_parts ? parts[1] : 0};
}

template <class Real>
void store(void* element, bool has_two_parts, Number value) {
  auto* parts = static_cast<Real*>(element);
  parts[0] = static_cast<Real>(value.real());
  if (has_two_parts) parts[1] = static_cast<Real>(value.imag());
}

// Either serves as a real and as a complex number.
const void* unit(cudaDataType type, bool is_negative) {
  static const float singles[2][2] = {{1, 0}, {-1, 0}};
  static const double doubles[2][2] = {{1, 0}, {-1, 0}};
  return is_single(type) ? static_cast<const void*>(singles[is_negative]) : doubles[is_negative];
}

}  // namespace

Number get(const Matrix& matrix, size_t row, size_t column) {
  return (is_single(matrix.type) ? load<float> : load<double>)(matrix.at(row, column), is_complex(matrix.type));
}

void set(const Matrix& matrix, size_t row, size_t column, Number value) {
  (is_single(matrix.type) ? store<float> : store<double>)(matrix.at(row, column), is_complex(matrix.type), value);
}

// OpenBLAS's kernels may read a little beyond a matrix, so there is a spare column.
Scratch::Scratch(cudaDataType type, int rows, int columns)
    : Matrix(type, nullptr, rows, columns, std::max(rows, 1)),
      bytes_(new char[leading * (columns + size_t{columns > 1}) * size_of(type)]) {
  first = bytes_.get();
}

Scratch copy_of(const Matrix& matrix) {
  Scratch copy(matrix.type, matrix.rows, matrix.columns);
  for (int column = 0; column < matrix.columns; ++column)
    std::memcpy(copy.at(0, column), matrix.at(0, column), matrix.rows * size_of(matrix.type));
  return copy;
}

void with_workspace(cudaDataType type, const std::function<void(const Matrix&, int)>& routine) {
  const Scratch answer(type, 1);
  routine(answer, -1);
  // A float may have rounded the length down.
  const double wanted = get(answer, 0, 0).real() * (1 + 0x1p-22) + 1;
  const int length = wanted >= 1 && wanted < INT_MAX ? static_cast<int>(wanted) : INT_MAX;
  routine(Scratch(type, length), length);
}

void subtract_product(const Matrix& a, const Matrix& b, char b_operation, const Matrix& c) {
  call(fortran::gemm, c.type, 'N', b_operation, c.rows, c.columns, a.columns, unit(c.type, true), a, a.leading, b,
       b.leading, unit(c.type, false), c, c.leading);
}

void apply_triangle(const Routine& routine, std::array<char, 4> options, const Matrix& triangle, const Matrix& b) {
  call(routine, b.type, options[0], options[1], options[2], options[3], b.rows, b.columns, unit(b.type, false),
       triangle, triangle.leading, b, b.leading);
}

int factor_cholesky(cublasFillMode_t fill, const Matrix& a) {
  int info = 0;
  call(fortran::potrf, a.type, option(fill), a.rows, a, a.leading, &info);
  // OpenBLAS takes NaN for a positive number.
  for (int i = 0; i < (info > 0 ? info : a.rows); ++i)
    if (std::isnan(get(a, i, i).real())) return i + 1;
  return info;
}

void use_triangle(Work& work, Use use, const char* argument, cublasFillMode_t fill, const Matrix& a) {
  if (!work.is_checked()) return (work.*use)(argument, bytes_of(a));
  for (int j = 0; j < a.columns; ++j) {
    const Matrix column = fill == CUBLAS_FILL_MODE_LOWER ? a.block(j, j, a.rows - j, 1) : a.block(0, j, j + 1, 1);
    (work.*use)(argument, bytes_of(column));
  }
}

void queue_problems(cusolverDnHandle_t handle, int* info, int count, const std::function<int(Work&, size_t)>& solve) {
  queue(handle->stream, [=](Work& work) {
    if (info != nullptr) work.writes("info", elements(info, count));
    const auto solve_one = [&](size_t index) {
      const int outcome = solve(work, index);
      if (info != nullptr) info[index] = outcome;
    };
    if (count == 1) return solve_one(0);
    work.share(count, [&](uint64_t first, uint64_t end) {
      const SerialBlas serial;
      for (uint64_t index = first; index < end; ++index) solve_one(index);
    });
  });
}

}  // namespace lockstep::detail::cusolver
