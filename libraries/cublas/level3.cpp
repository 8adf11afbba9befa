// The arguments of operations on matrices, other than gemm.
#include "api.hpp"
#include "checks.hpp"

namespace lockstep::detail::cublas {
namespace {

// The square matrix that multiplies `other` from one side.
Matrix beside(const Matrix& other, Side side, const Array& a, int lda) {
  require_up_to(side, CUBLAS_SIDE_RIGHT);
  const int order = side == CUBLAS_SIDE_LEFT ? other.rows : other.columns;
  return general(a, order, order, lda);
}

}  // namespace

void mirrored_mm(Shape shape, const Context& context, Side side, Fill uplo, int m, int n, Array alpha, Array a, int lda,
                 Array b, int ldb, Array beta, Array c, int ldc) {
  const Matrix other = general(b, m, n, ldb), sum = general(c, m, n, ldc);
  const Matrix mirrored = triangle(beside(sum, side, a, lda), shape, uplo);
  if (!sum.is_empty()) backend::symm(context, side, present(alpha), mirrored, other, present(beta), sum);
}

void rank_2k(Shape shape, Terms terms, const Context& context, Fill uplo, Operation trans, int n, int k, Array alpha,
             Array a, int lda, Array b, int ldb, Array beta, Array c, int ldc) {
  // The shape says whether the transposed factor is conjugated, whichever of the two the program names.
  require_up_to(trans, CUBLAS_OP_C);
  if (trans != CUBLAS_OP_N) trans = shape == Shape::hermitian ? CUBLAS_OP_C : CUBLAS_OP_T;
  const Factor left = factor(trans, a, n, k, lda), right = factor(trans, b, n, k, ldb);
  const Matrix sum = triangle(general(c, n, n, ldc), shape, uplo);
  if (n > 0) backend::update(context, terms, present(alpha), left, right, present(beta), sum);
}

void rank_k(Shape shape, const Context& context, Fill uplo, Operation trans, int n, int k, Array alpha, Array a,
            int lda, Array beta, Array c, int ldc) {
  rank_2k(shape, Terms::square, context, uplo, trans, n, k, alpha, a, lda, a, lda, beta, c, ldc);
}

void rank_k_ex(Shape shape, const Context& context, Fill uplo, Operation trans, int n, int k, Array alpha,
               const void* a, Type a_type, int lda, Array beta, void* c, Type c_type, int ldc) {
  require_supported(a_type == CUDA_C_32F && c_type == CUDA_C_32F);
  rank_k(shape, context, uplo, trans, n, k, alpha, {a, a_type}, lda, beta, {c, c_type}, ldc);
}

void trmm(const Context& context, Side side, Fill uplo, Operation trans, Diagonal diag, int m, int n, Array alpha,
          Array a, int lda, Array b, int ldb, Array c, int ldc) {
  const Matrix from = general(b, m, n, ldb), to = general(c, m, n, ldc);
  const Factor triangular = applied(trans, triangle(beside(to, side, a, lda), Shape::triangular, uplo, diag));
  if (!to.is_empty()) backend::trmm(context, side, present(alpha), triangular, from, to);
}

void trsm(const Context& context, Side side, Fill uplo, Operation trans, Diagonal diag, int m, int n, Array alpha,
          Array a, int lda, Array b, int ldb, int count) {
  const Matrix unknown = general(b, m, n, ldb);
  const Factor triangular = applied(trans, triangle(beside(unknown, side, a, lda), Shape::triangular, uplo, diag));
  require_valid(count >= 0);
  if (!unknown.is_empty() && count > 0) backend::trsm(context, side, present(alpha), triangular, unknown, count);
}

void geam(const Context& context, Operation transa, Operation transb, int m, int n, Array alpha, Array a, int lda,
          Array beta, Array b, int ldb, Array c, int ldc) {
  const Factor left = factor(transa, a, m, n, lda), right = factor(transb, b, m, n, ldb);
  const Matrix sum = general(c, m, n, ldc);
  if (sum.is_empty()) return;
  for (const Factor& term : {left, right})
    require_valid(term.first != c.first || (!term.is_transposed() && term.ld == ldc));
  backend::geam(context, present(alpha), left, present(beta), right, sum);
}

void dgmm(const Context& context, Side side, int m, int n, Array a, int lda, Array x, int incx, Array c, int ldc) {
  require_up_to(side, CUBLAS_SIDE_RIGHT);
  const Matrix from = general(a, m, n, lda), to = general(c, m, n, ldc);
  if (!to.is_empty()) backend::dgmm(context, side, from, {x, side == CUBLAS_SIDE_LEFT ? m : n, incx}, to);
}

void tpttr(const Context& context, Fill uplo, int n, Array ap, Array a, int lda) {
  const Matrix to = triangle(general(a, n, n, lda), Shape::triangular, uplo);
  if (n > 0) backend::copy(context, triangle(packed(ap, n), Shape::triangular, uplo), to);
}

void trttp(const Context& context, Fill uplo, int n, Array a, int lda, Array ap) {
  const Matrix from = triangle(general(a, n, n, lda), Shape::triangular, uplo);
  if (n > 0) backend::copy(context, from, triangle(packed(ap, n), Shape::triangular, uplo));
}

}  // namespace lockstep::detail::cublas
