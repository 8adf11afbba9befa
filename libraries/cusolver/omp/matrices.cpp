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

Matrix column_of(const Matrix& a, cublasFillMode_t fill, int j) {
  if (fill == CUBLAS_FILL_MODE_LOWER) return a.block(j, j, a.rows - j, 1);
  return a.block(0, j, fill == CUBLAS_FILL_MODE_UPPER ? j + 1 : a.rows, 1);
}

void copy(const Matrix& from, const Matrix& to, cublasFillMode_t fill) {
  for (int j = 0; j < from.columns; ++j) {
    const Matrix column = column_of(from, fill, j);
    std::memcpy(column_of(to, fill, j).first, column.first, column.rows * size_of(from.type));
  }
}

}  // namespace

Number get(const Matrix& matrix, size_t row, size_t column) {
  return (is_single(matrix.type) ? load<float> : load<double>)(matrix.at(row, column), is_complex(matrix.type));
}

void set(const Matrix& matrix, size_t row, size_t column, Number value) {
  (is_single(matrix.type) ? store<float> : store<double>)(matrix.at(row, column), is_complex(matrix.type), value);
}

Scratch::Scratch(cudaDataType type, int rows, int columns)
    : Matrix(type, nullptr, rows, columns, std::max(rows, 1)),
      bytes_(new char[leading * (columns + size_t{1}) * size_of(type)]) {
  first = bytes_.get();
}

Scratch copy_of(const Matrix& matrix) {
  Scratch result(matrix.type, matrix.rows, matrix.columns);
  copy(matrix, result, CUBLAS_FILL_MODE_FULL);
  return result;
}

StandIn::StandIn(const Matrix& original, cublasFillMode_t fill)
    : Matrix(original), original_(original), fill_(fill), copy_(copy_of(is_complex(type) ? original : Matrix())) {
  if (!is_complex(type)) return;
  first = copy_.first;
  leading = copy_.leading;
}

StandIn::~StandIn() {
  if (is_complex(type)) copy(copy_, original_, fill_);
}

void with_workspace(const Matrix& a, const std::function<void(const Matrix&, int)>& routine) {
  const Scratch answer(a.type, 1);
  routine(answer, -1);
  // A float may have rounded the length down.
  const double wanted = get(answer, 0, 0).real() * (1 + 0x1p-22) + 1;
  const int length = wanted >= 1 && wanted < INT_MAX ? static_cast<int>(wanted) : INT_MAX;
  // LAPACK keeps matrices in it, which need room behind them too.
  const int side = std::max({a.rows, a.columns, 2});
  routine(Scratch(a.type, side, length / side + 1), length);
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
  for (int j = 0; j < a.columns; ++j) (work.*use)(argument, bytes_of(column_of(a, fill, j)));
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
