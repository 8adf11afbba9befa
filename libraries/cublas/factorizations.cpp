// The arguments of batched LU and QR.
#include "api.hpp"
#include "checks.hpp"

namespace lockstep::detail::cublas {
namespace {

struct Condition {
  int position;  // The number that NVIDIA's library gives the argument.
  bool holds;
};

// Reports the first bad argument in `info`, which is in host memory, as LAPACK does.
void report(int* info, std::initializer_list<Condition> conditions) {
  require_valid(info != nullptr);
  for (const Condition& condition : conditions) {
    *info = condition.holds ? 0 : -condition.position;
    require_valid(condition.holds);
  }
}

bool is_operation(unsigned trans) { return trans <= CUBLAS_OP_C; }

}  // namespace

void getrf(const Context& context, int n, Array a, int lda, int* pivots, int* info, int count) {
  require_valid(n >= 0 && lda >= n && count >= 0);
  if (n > 0 && count > 0) backend::getrf(context, {a, n, n, lda}, pivots, info, count);
}

void getrs(const Context& context, Operation trans, int n, int nrhs, Array a, int lda, const int* pivots, Array b,
           int ldb, int* info, int count) {
  const int least = std::max(n, 1);
  report(
      info,
      {{1, is_operation(trans)}, {2, n >= 0}, {3, nrhs >= 0}, {5, lda >= least}, {8, ldb >= least}, {10, count >= 0}});
  if (n > 0 && nrhs > 0 && count > 0)
    backend::getrs(context, factor(trans, a, n, n, lda), pivots, {b, n, nrhs, ldb}, count);
}

void getri(const Context& context, int n, Array a, int lda, const int* pivots, Array c, int ldc, int* info, int count) {
  require_valid(n >= 0 && lda >= n && ldc >= n && count >= 0);
  if (n > 0 && count > 0) backend::getri(context, {a, n, n, lda}, pivots, {c, n, n, ldc}, info, count);
}

void matinv(const Context& context, int n, Array a, int lda, Array c, int ldc, int* info, int count) {
  constexpr int largest_order = 32;
  require_valid(n >= 0 && n <= largest_order && lda >= n && ldc >= n && count >= 0);
  if (n > 0 && count > 0) backend::matinv(context, {a, n, n, lda}, {c, n, n, ldc}, info, count);
}

void geqrf(const Context& context, int m, int n, Array a, int lda, Array tau, int* info, int count) {
  report(info, {{1, m >= 0}, {2, n >= 0}, {4, lda >= std::max(m, 1)}, {7, count >= 0}});
  if (m > 0 && n > 0 && count > 0) backend::geqrf(context, {a, m, n, lda}, tau, count);
}

void gels(const Context& context, Operation trans, int m, int n, int nrhs, Array a, int lda, Array c, int ldc,
          int* info, int* device_info, int count) {
  const int least = std::max(m, 1);
  report(info, {{1, is_operation(trans)},
                {2, m >= 0},
                {3, n >= 0},
                {4, nrhs >= 0},
                {5, lda >= least},
                {7, ldc >= least},
                {8, count >= 0}});
  require_supported(trans == CUBLAS_OP_N && m >= n);
  if (n > 0 && nrhs > 0 && count > 0) backend::gels(context, {a, m, n, lda}, {c, m, nrhs, ldc}, device_info, count);
}

}  // namespace lockstep::detail::cublas
