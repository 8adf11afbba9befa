// The arguments of operations on a matrix and vectors.
#include "api.hpp"
#include "checks.hpp"
#include "scratch.hpp"

namespace lockstep::detail::cublas {
namespace {

void multiply(const Context& context, const Array& alpha, const Factor& a, const Array& x, int incx, const Array& beta,
              const Array& y, int incy, int count = 1) {
  const Vector from = vector(x, a.width(), incx), to = vector(y, a.height(), incy);
  require_valid(count >= 0);
  if (!a.is_empty() && count > 0) backend::multiply_vector(context, present(alpha), a, from, present(beta), to, count);
}

void apply(Solve solve, const Context& context, Fill uplo, Operation trans, Diagonal diag, const Matrix& stored,
           const Array& x, int incx) {
  const Factor a = applied(trans, triangle(stored, Shape::triangular, uplo, diag));
  const Vector operand = vector(x, a.rows, incx);
  if (!a.is_empty()) backend::apply_triangle(context, solve, a, operand);
}

void update(const Context& context, const Array& alpha, const Vector& x, const std::optional<Vector>& y,
            const Matrix& a) {
  if (!a.is_empty()) backend::update(context, Conjugate{a.shape == Shape::hermitian}, present(alpha), x, y, a);
}

Matrix half_band(const Array& a, Fill uplo, int n, int k, int lda) {
  return uplo == CUBLAS_FILL_MODE_UPPER ? banded(a, n, n, 0, k, lda) : banded(a, n, n, k, 0, lda);
}

}  // namespace

void gemv(const Context& context, Operation trans, int m, int n, Array alpha, Array a, int lda, Array x, int incx,
          Array beta, Array y, int incy, int count) {
  // NVIDIA's gemv takes a negative size as an empty one, and repeats x's element if its increment is zero.
  if (m <= 0 || n <= 0) return;
  const Factor matrix = applied(trans, general(a, m, n, lda));
  Scratch repeated(context.stream);
  if (incx == 0 && count == 1 && !x.is_list) {
    const Vector copy({repeated.allocate(size_t{1} * matrix.width() * size_of(x.type)), x.type}, matrix.width(), 1);
    backend::copy(context, Vector(x, copy.size, 0), copy);
    return multiply(context, alpha, matrix, copy, 1, beta, y, incy);
  }
  multiply(context, alpha, matrix, x, incx, beta, y, incy, count);
}

void gemv_strided(const Context& context, Operation trans, int m, int n, Array alpha, Array a, int lda,
                  int64_t stride_a, Array x, int incx, int64_t stride_x, Array beta, Array y, int incy,
                  int64_t stride_y, int count) {
  gemv(context, trans, m, n, alpha, strided(a, stride_a), lda, strided(x, stride_x), incx, beta, strided(y, stride_y),
       incy, count);
}

void gbmv(const Context& context, Operation trans, int m, int n, int kl, int ku, Array alpha, Array a, int lda, Array x,
          int incx, Array beta, Array y, int incy) {
  multiply(context, alpha, applied(trans, banded(a, m, n, kl, ku, lda)), x, incx, beta, y, incy);
}

void mirrored_mv(Shape shape, const Context& context, Fill uplo, int n, Array alpha, Array a, int lda, Array x,
                 int incx, Array beta, Array y, int incy) {
  multiply(context, alpha, {triangle(general(a, n, n, lda), shape, uplo), CUBLAS_OP_N}, x, incx, beta, y, incy);
}

void hbmv(const Context& context, Fill uplo, int n, int k, Array alpha, Array a, int lda, Array x, int incx, Array beta,
          Array y, int incy) {
  multiply(context, alpha, {triangle(half_band(a, uplo, n, k, lda), Shape::hermitian, uplo), CUBLAS_OP_N}, x, incx,
           beta, y, incy);
}

void hpmv(const Context& context, Fill uplo, int n, Array alpha, Array a, Array x, int incx, Array beta, Array y,
          int incy) {
  multiply(context, alpha, {triangle(packed(a, n), Shape::hermitian, uplo), CUBLAS_OP_N}, x, incx, beta, y, incy);
}

void full_triangle(Solve solve, const Context& context, Fill uplo, Operation trans, Diagonal diag, int n, Array a,
                   int lda, Array x, int incx) {
  apply(solve, context, uplo, trans, diag, general(a, n, n, lda), x, incx);
}

void banded_triangle(Solve solve, const Context& context, Fill uplo, Operation trans, Diagonal diag, int n, int k,
                     Array a, int lda, Array x, int incx) {
  apply(solve, context, uplo, trans, diag, half_band(a, uplo, n, k, lda), x, incx);
}

void packed_triangle(Solve solve, const Context& context, Fill uplo, Operation trans, Diagonal diag, int n, Array a,
                     Array x, int incx) {
  apply(solve, context, uplo, trans, diag, packed(a, n), x, incx);
}

void ger(Conjugate conjugate, const Context& context, int m, int n, Array alpha, Array x, int incx, Array y, int incy,
         Array a, int lda) {
  const Matrix sum = general(a, m, n, lda);
  const Vector column = vector(x, m, incx), row = vector(y, n, incy);
  if (!sum.is_empty()) backend::update(context, conjugate, present(alpha), column, row, sum);
}

void rank_1(Shape shape, const Context& context, Fill uplo, int n, Array alpha, Array x, int incx, Array a, int lda) {
  update(context, alpha, vector(x, n, incx), {}, triangle(general(a, n, n, lda), shape, uplo));
}

void rank_2(Shape shape, const Context& context, Fill uplo, int n, Array alpha, Array x, int incx, Array y, int incy,
            Array a, int lda) {
  update(context, alpha, vector(x, n, incx), vector(y, n, incy), triangle(general(a, n, n, lda), shape, uplo));
}

void hpr(const Context& context, Fill uplo, int n, Array alpha, Array x, int incx, Array a) {
  update(context, alpha, vector(x, n, incx), {}, triangle(packed(a, n), Shape::hermitian, uplo));
}

void hpr2(const Context& context, Fill uplo, int n, Array alpha, Array x, int incx, Array y, int incy, Array a) {
  update(context, alpha, vector(x, n, incx), vector(y, n, incy), triangle(packed(a, n), Shape::hermitian, uplo));
}

}  // namespace lockstep::detail::cublas
