// LU, Cholesky, LDL and QR through hipSOLVER.
#include <numeric>
#include <vector>

#include "engine.hpp"

namespace lockstep::detail::cusolver {
namespace {

hipsolverOperation_t translate(cublasOperation_t operation) {
  return operation == CUBLAS_OP_N ? HIPSOLVER_OP_N : operation == CUBLAS_OP_T ? HIPSOLVER_OP_T : HIPSOLVER_OP_C;
}

// Between 32-bit numbers and the lower halves of 64-bit ones.
void copy_pivots(cudaStream_t stream, void* to, size_t to_step, const void* from, size_t from_step, int count) {
  check(cudaMemcpy2DAsync(to, to_step, from, from_step, sizeof(int), count, cudaMemcpyDeviceToDevice, stream));
}

// hipSOLVER's getrs must have pivots, and of 32 bits.
const int* narrow_pivots(cusolverDnHandle_t handle, Pivots pivots, int count) {
  if (pivots.first != nullptr && !pivots.is_wide) return static_cast<int*>(pivots.first);
  int* const narrow = handle->engine->pivots.at_least(count);
  if (pivots.first != nullptr) {
    copy_pivots(handle->stream, narrow, sizeof(int), pivots.first, sizeof(int64_t), count);
    return narrow;
  }
  std::vector<int> unchanged(count);
  std::iota(unchanged.begin(), unchanged.end(), 1);
  check(cudaMemcpyAsync(narrow, unchanged.data(), count * sizeof(int), cudaMemcpyHostToDevice, handle->stream));
  check(cudaStreamSynchronize(handle->stream));
  return narrow;
}

}  // namespace

std::shared_ptr<Engine> backend::make_engine() { return std::make_shared<Engine>(); }

void backend::set_info(cusolverDnHandle_t handle, int* info, int count, int value) {
  const hipError_t error = hipMemsetD32Async(info, value, count, handle->stream);
  require(error == hipSuccess, CUSOLVER_STATUS_EXECUTION_FAILED);
}

void backend::getrf(cusolverDnHandle_t handle, Matrix a, Pivots pivots, int* info) {
  const bool widens = pivots.first != nullptr && pivots.is_wide;
  int* const narrow = widens ? handle->engine->pivots.at_least(a.diagonal()) : static_cast<int*>(pivots.first);
  LOCKSTEP_CALL_SOLVER(getrf, getrf, handle, a.type, a.rows, a.columns, Array(a), a.leading, nullptr, narrow,
                       info_for(handle, info));
  if (!widens) return;
  check(cudaMemsetAsync(pivots.first, 0, a.diagonal() * sizeof(int64_t), handle->stream));
  copy_pivots(handle->stream, pivots.first, sizeof(int64_t), narrow, sizeof(int), a.diagonal());
}

void backend::getrs(cusolverDnHandle_t handle, cublasOperation_t operation, Matrix a, Pivots pivots, Matrix b) {
  LOCKSTEP_CALL_SOLVER(getrs, getrs, handle, a.type, translate(operation), a.rows, b.columns, Array(a), a.leading,
                       narrow_pivots(handle, pivots, a.rows), Array(b), b.leading, info_for(handle, nullptr));
}

void backend::potrf(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info) {
  LOCKSTEP_CALL_SOLVER(potrf, potrf, handle, a.type, translate(fill), a.rows, Array(a), a.leading, nullptr, 0,
                       info_for(handle, info));
}

void backend::potrs(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, Matrix b) {
  LOCKSTEP_CALL_SOLVER(potrs, potrs, handle, a.type, translate(fill), a.rows, b.columns, Array(a), a.leading, Array(b),
                       b.leading, info_for(handle, nullptr));
}

void backend::potri(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info) {
  LOCKSTEP_CALL_SOLVER(potri, potri, handle, a.type, translate(fill), a.rows, Array(a), a.leading, nullptr, 0,
                       info_for(handle, info));
}

void backend::potrf_batched(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info, int count) {
  LOCKSTEP_CALL_SOLVER(potrfBatched, potrfBatched, handle, a.type, translate(fill), a.rows, Array(a), a.leading,
                       info_for(handle, info, count), count);
}

void backend::potrs_batched(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, Matrix b, int count) {
  LOCKSTEP_CALL_SOLVER(potrsBatched, potrsBatched, handle, a.type, translate(fill), a.rows, b.columns, Array(a),
                       a.leading, Array(b), b.leading, info_for(handle, nullptr, count), count);
}

void backend::sytrf(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* pivots, int* info) {
  LOCKSTEP_CALL_SOLVER(sytrf, sytrf, handle, a.type, translate(fill), a.rows, Array(a), a.leading, pivots, nullptr, 0,
                       info_for(handle, info));
}

void backend::geqrf(cusolverDnHandle_t handle, Matrix a, void* tau) {
  LOCKSTEP_CALL_SOLVER(geqrf, geqrf, handle, a.type, a.rows, a.columns, Array(a), a.leading, Array(tau), nullptr, 0,
                       info_for(handle, nullptr));
}

void backend::orgqr(cusolverDnHandle_t handle, Matrix a, Matrix tau) {
  LOCKSTEP_CALL_SOLVER(orgqr, ungqr, handle, a.type, a.rows, a.columns, tau.rows, Array(a), a.leading, Array(tau),
                       nullptr, 0, info_for(handle, nullptr));
}

void backend::ormqr(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t operation, Matrix a, Matrix tau,
                    Matrix c) {
  LOCKSTEP_CALL_SOLVER(ormqr, unmqr, handle, a.type,
                       side == CUBLAS_SIDE_LEFT ? HIPSOLVER_SIDE_LEFT : HIPSOLVER_SIDE_RIGHT, translate(operation),
                       c.rows, c.columns, tau.rows, Array(a), a.leading, Array(tau), Array(c), c.leading, nullptr, 0,
                       info_for(handle, nullptr));
}

}  // namespace lockstep::detail::cusolver
