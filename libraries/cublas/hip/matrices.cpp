// Level 3 and the batched factorizations over hipBLAS.
#include "hipblas.hpp"
#include "kernels.hpp"
#include "libraries/cublas/checks.hpp"
#include "libraries/cublas/scratch.hpp"

namespace lockstep::detail::cublas {
namespace {

// hipBLAS wants the statuses that cuBLAS lets a program do without.
int* present_or(int* info, Scratch& scratch, int count) {
  return info != nullptr ? info : static_cast<int*>(scratch.allocate(count * sizeof(int)));
}

// hipBLAS's getrs needs pivots.
void solve_in_order(Context context, const Factor& a, const Matrix& b, int count) {
  const cuComplex single = {1, 0};
  const cuDoubleComplex wide = {1, 0};
  const Array one(real_of(a.type) == CUDA_R_32F ? static_cast<const void*>(&single) : &wide, a.type);
  const Factor lower(triangle(a, Shape::triangular, CUBLAS_FILL_MODE_LOWER, CUBLAS_DIAG_UNIT), a.operation);
  const Factor upper(triangle(a, Shape::triangular, CUBLAS_FILL_MODE_UPPER), a.operation);
  context.pointer_mode = CUBLAS_POINTER_MODE_HOST;
  backend::trsm(context, CUBLAS_SIDE_LEFT, one, a.is_transposed() ? upper : lower, b, count);
  backend::trsm(context, CUBLAS_SIDE_LEFT, one, a.is_transposed() ? lower : upper, b, count);
}

}  // namespace

void backend::gemm(const Context& context, const Array& alpha, const Factor& a, const Factor& b, const Array& beta,
                   const Matrix& c, int count) {
  const auto run = [&](auto function, const auto&... operands) {
    call(context, function, a.operation, b.operation, c.rows, c.columns, a.width(), alpha, operands...,
         Precision{alpha.type}, HIPBLAS_GEMM_DEFAULT);
  };
  if (c.is_list) return run(hipblasGemmBatchedEx, a, a.type, a.ld, b, b.type, b.ld, beta, c, c.type, c.ld, count);
  if (count == 1) return run(hipblasGemmEx, a, a.type, a.ld, b, b.type, b.ld, beta, c, c.type, c.ld);
  run(hipblasGemmStridedBatchedEx, a, a.type, a.ld, a.stride, b, b.type, b.ld, b.stride, beta, c, c.type, c.ld,
      c.stride, count);
}

void backend::symm(const Context& context, Side side, const Array& alpha, const Matrix& a, const Matrix& b,
                   const Array& beta, const Matrix& c) {
  call(context, c.type, a.shape == Shape::hermitian ? LOCKSTEP_MIXED_FAMILY(symm, hemm) : LOCKSTEP_FAMILY(symm), side,
       a.fill, c.rows, c.columns, alpha, a, a.ld, b, b.ld, beta, c, c.ld);
}

void backend::update(const Context& context, Terms terms, const Array& alpha, const Factor& a, const Factor& b,
                     const Array& beta, const Matrix& c) {
  const auto run = [&](auto symmetric, auto hermitian, const auto&... second) {
    const auto with = [&](auto family) {
      call(context, c.type, family, c.fill, a.operation, c.rows, a.width(), alpha, a, a.ld, second..., beta, c, c.ld);
    };
    c.shape == Shape::hermitian ? with(hermitian) : with(symmetric);
  };
  switch (terms) {
    case Terms::square: return run(LOCKSTEP_FAMILY(syrk), LOCKSTEP_MIXED_FAMILY(syrk, herk));
    case Terms::one: return run(LOCKSTEP_FAMILY(syrkx), LOCKSTEP_MIXED_FAMILY(syrkx, herkx), b, b.ld);
    case Terms::two: return run(LOCKSTEP_FAMILY(syr2k), LOCKSTEP_MIXED_FAMILY(syr2k, her2k), b, b.ld);
  }
}

void backend::trmm(const Context& context, Side side, const Array& alpha, const Factor& a, const Matrix& b,
                   const Matrix& c) {
  const auto run = [&](const auto&... operands) {
    call(context, c.type, LOCKSTEP_FAMILY(trmm), side, a.fill, a.operation, a.diagonal, c.rows, c.columns, alpha, a,
         a.ld, operands...);
  };
#if hipblasVersionMajor < 2
  if (b.first != c.first) copy(context, b, c);
  run(c, c.ld);
#else
  run(b, b.ld, c, c.ld);
#endif
}

void backend::trsm(const Context& context, Side side, const Array& alpha, const Factor& a, const Matrix& b, int count) {
  const auto run = [&](auto family, auto... batch) {
    call(context, b.type, family, side, a.fill, a.operation, a.diagonal, b.rows, b.columns, alpha, a, a.ld, b, b.ld,
         batch...);
  };
  b.is_list ? run(LOCKSTEP_FAMILY(trsmBatched), count) : run(LOCKSTEP_FAMILY(trsm));
}

void backend::geam(const Context& context, const Array& alpha, const Factor& a, const Array& beta, const Factor& b,
                   const Matrix& c) {
  call(context, c.type, LOCKSTEP_FAMILY(geam), a.operation, b.operation, c.rows, c.columns, alpha, a, a.ld, beta, b,
       b.ld, c, c.ld);
}

void backend::dgmm(const Context& context, Side side, const Matrix& a, const Vector& x, const Matrix& c) {
  call(context, c.type, LOCKSTEP_FAMILY(dgmm), side, c.rows, c.columns, a, a.ld, x, x.increment, c, c.ld);
}

void backend::copy(const Context& context, const Matrix& from, const Matrix& to) {
  copy_members(context.stream, from, to, 1);
}

void backend::getrf(const Context& context, const Matrix& a, int* pivots, int* info, int count) {
  Scratch scratch(context.stream);
  call(context, a.type, LOCKSTEP_FAMILY(getrfBatched), a.rows, a, a.ld, pivots, present_or(info, scratch, count),
       count);
}

void backend::getrs(const Context& context, const Factor& a, const int* pivots, const Matrix& b, int count) {
  if (pivots == nullptr) return solve_in_order(context, a, b, count);
  int info = 0;
  call(context, a.type, LOCKSTEP_FAMILY(getrsBatched), a.operation, a.rows, b.columns, a, a.ld, pivots, b, b.ld, &info,
       count);
}

void backend::getri(const Context& context, const Matrix& a, const int* pivots, const Matrix& c, int* info, int count) {
  call(context, a.type, LOCKSTEP_FAMILY(getriBatched), a.rows, a, a.ld, const_cast<int*>(pivots), c, c.ld, info, count);
}

// The factors go to a copy, since `a` must stay as it is.
void backend::matinv(const Context& context, const Matrix& a, const Matrix& c, int* info, int count) {
  const int n = a.rows;
  const size_t members = count;
  Scratch elements(context.stream), addresses(context.stream), rows(context.stream);
  const Array batch(elements.allocate(members * n * n * size_of(a.type)), a.type, n * n);
  auto* list = static_cast<void**>(addresses.allocate(members * sizeof(void*)));
  auto* pivots = static_cast<int*>(rows.allocate(members * n * sizeof(int)));
  const Matrix factors(Array::list_of(list, a.type), n, n, n);
  list_members(context.stream, batch, list, count);
  copy_members(context.stream, a, factors, count);
  getrf(context, factors, pivots, info, count);
  getri(context, factors, pivots, c, info, count);
}

void backend::geqrf(const Context& context, const Matrix& a, const Array& tau, int count) {
  int info = 0;
  call(context, a.type, LOCKSTEP_FAMILY(geqrfBatched), a.rows, a.columns, a, a.ld, tau, &info, count);
}

void backend::gels(const Context& context, const Matrix& a, const Matrix& c, int* info, int count) {
  Scratch scratch(context.stream);
  int of_arguments = 0;
  call(context, a.type, LOCKSTEP_FAMILY(gelsBatched), CUBLAS_OP_N, a.rows, a.columns, c.columns, a, a.ld, c, c.ld,
       &of_arguments, present_or(info, scratch, count), count);
}

}  // namespace lockstep::detail::cublas
