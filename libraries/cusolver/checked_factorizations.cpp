// The checks of LU, Cholesky, LDL and QR. What an empty problem or a refusal leaves in `info` differs between the
// functions, as it does in NVIDIA's library.
#include "checked.hpp"

namespace lockstep::detail::cusolver {
namespace {

// The batched functions report the position without its minus.
constexpr int batched = -1;

void check_triangle(const Checks& expect, cublasFillMode_t fill, const Matrix& a, int sign = 1) {
  expect(is_triangle(fill), sign * 1);
  expect(a.rows >= 0, sign * 2);
  expect(has_room(a), sign * 4);
}

void check_cholesky_system(const Checks& expect, cublasFillMode_t fill, const Matrix& a, const Matrix& b,
                           int sign = 1) {
  expect(is_triangle(fill), sign * 1);
  expect(a.rows >= 0, sign * 2);
  expect(sign == batched ? b.columns == 1 : b.columns >= 0, sign * 3);
  expect(has_room(a), sign * 5);
  expect(has_room(b), sign * 7);
}

}  // namespace

void checked::getrf(cusolverDnHandle_t handle, Matrix a, Pivots pivots, int* info) {
  const Checks expect(handle, info);
  expect(a.rows >= 0, 1);
  expect(a.columns >= 0, 2);
  // NVIDIA's getrf returns success for this mistake.
  if (!has_room(a)) return expect.report(-4);
  if (a.diagonal() == 0) return expect.report(0);
  backend::getrf(handle, a, pivots, info);
}

void checked::getrs(cusolverDnHandle_t handle, cublasOperation_t operation, Matrix a, Pivots pivots, Matrix b,
                    int* info) {
  const Checks expect(handle, info);
  require_valid(operation == CUBLAS_OP_N || operation == CUBLAS_OP_T || operation == CUBLAS_OP_C);
  require_valid(b.diagonal() >= 0 && has_room(a) && has_room(b));
  if (b.diagonal() == 0) return;
  backend::getrs(handle, operation, a, pivots, b);
  expect.report(0);
}

void checked::potrf(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info) {
  const Checks expect(handle, info);
  check_triangle(expect, fill, a);
  if (a.rows == 0) return expect.report(0);
  backend::potrf(handle, fill, a, info);
}

void checked::potri(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info) {
  check_triangle({handle, info}, fill, a);
  if (a.rows > 0) backend::potri(handle, fill, a, info);
}

void checked::potrs(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, Matrix b, int* info) {
  const Checks expect(handle, info);
  check_cholesky_system(expect, fill, a, b);
  if (b.diagonal() > 0) backend::potrs(handle, fill, a, b);
  expect.report(0);
}

void checked::potrf_batched(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info, int count) {
  const Checks expect(handle, info);
  require_valid(count > 0 && a.first != nullptr);
  check_triangle(expect, fill, a, batched);
  if (a.rows == 0) return expect.report(0, count);
  backend::potrf_batched(handle, fill, a, info, count);
}

void checked::potrs_batched(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, Matrix b, int* info,
                            int count) {
  const Checks expect(handle, info);
  check_cholesky_system(expect, fill, a, b, batched);
  expect(count > 0, batched * 9);
  require_valid(a.first != nullptr && b.first != nullptr);
  if (a.rows > 0) backend::potrs_batched(handle, fill, a, b, count);
  expect.report(0);
}

void checked::sytrf(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* pivots, int lwork, int* info) {
  const Checks expect(handle, info);
  check_triangle(expect, fill, a);
  expect(lwork > 0, 7);
  if (a.rows == 0) return;
  // Neither LAPACK nor hipSOLVER can do it without exchanges.
  require(pivots != nullptr, CUSOLVER_STATUS_NOT_SUPPORTED);
  backend::sytrf(handle, fill, a, pivots, info);
}

void checked::geqrf(cusolverDnHandle_t handle, Matrix a, void* tau, int* info) {
  const Checks expect(handle, info);
  expect(a.rows >= 0, 1);
  expect(a.columns >= 0, 2);
  expect(has_room(a), 4);
  if (a.diagonal() > 0) backend::geqrf(handle, a, tau);
  expect.report(0);
}

void checked::orgqr(cusolverDnHandle_t handle, Matrix a, Matrix tau, int* info) {
  const Checks expect(handle, info);
  expect(a.rows >= 0, 1);
  expect(a.columns >= 0 && a.columns <= a.rows, 2);
  expect(tau.rows >= 0 && tau.rows <= a.columns, 3);
  expect(has_room(a), 5);
  if (a.columns > 0) backend::orgqr(handle, a, tau);
  expect.report(0);
}

void checked::ormqr(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t operation, Matrix a, Matrix tau,
                    Matrix c, int* info) {
  const Checks expect(handle, info);
  expect(side == CUBLAS_SIDE_LEFT || side == CUBLAS_SIDE_RIGHT, 1);
  expect(operation == CUBLAS_OP_N || operation == (is_complex(a.type) ? CUBLAS_OP_C : CUBLAS_OP_T), 2);
  expect(c.rows >= 0, 3);
  expect(c.columns >= 0, 4);
  expect(tau.rows >= 0 && tau.rows <= a.rows, 5);
  expect(has_room(a), 7);
  expect(has_room(c), 10);
  if (c.diagonal() > 0 && tau.rows > 0) backend::ormqr(handle, side, operation, a, tau, c);
  expect.report(0);
}

}  // namespace lockstep::detail::cusolver
