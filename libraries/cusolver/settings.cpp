// Handles and the objects that hold settings.
#include "settings.hpp"

namespace lockstep::detail::cusolver {
namespace {

Convergence convergence_of(cusolverDnHandle_t handle, const Jacobi* jacobi) {
  require(!target(jacobi).was_batched, CUSOLVER_STATUS_NOT_SUPPORTED);
  target(handle);
  return jacobi->was_empty || jacobi->outcome == nullptr ? Convergence{0, 0}
                                                         : backend::convergence(handle, *jacobi->outcome);
}

}  // namespace

cusolverStatus_t status_of(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? CUSOLVER_STATUS_ALLOC_FAILED : CUSOLVER_STATUS_EXECUTION_FAILED;
}

void destroy(cusolverDnHandle_t handle) {
  const cusolverDnContext& context = target(handle);
  wait_before_destroying();
  delete &context;
}

void get_version(int* version) { target(version) = CUSOLVER_VERSION; }

void get_property(libraryPropertyType type, int* value) {
  require_valid(type == MAJOR_VERSION || type == MINOR_VERSION || type == PATCH_LEVEL);
  constexpr int parts[] = {CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH};
  target(value) = parts[type];
}

void set_stream(cusolverDnHandle_t handle, cudaStream_t stream) { target(handle).stream = stream; }
void get_stream(cusolverDnHandle_t handle, cudaStream_t* stream) { target(stream) = target(handle).stream; }

void set_determinism(cusolverDnHandle_t handle, cusolverDeterministicMode_t mode) {
  cusolverDnContext& context = target(handle);
  require(mode == CUSOLVER_DETERMINISTIC_RESULTS || mode == CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS,
          CUSOLVER_STATUS_INTERNAL_ERROR);
  context.determinism = mode;
}

void get_determinism(cusolverDnHandle_t handle, cusolverDeterministicMode_t* mode) {
  target(mode) = target(handle).determinism;
}

void set_algorithm(cusolverDnParams_t params, cusolverDnFunction_t function, cusolverAlgMode_t algorithm) {
  require_valid(params != nullptr && (function == CUSOLVERDN_GETRF || function == CUSOLVERDN_POTRF));
  require_valid(algorithm == CUSOLVER_ALG_0 || algorithm == CUSOLVER_ALG_1 || algorithm == CUSOLVER_ALG_2);
}

void set_tolerance(Jacobi* jacobi, double tolerance) { target(jacobi).tolerance = tolerance; }
void set_most_sweeps(Jacobi* jacobi, int sweeps) {
  target(jacobi).most_sweeps = sweeps > 0 ? sweeps : Jacobi().most_sweeps;
}
void set_sorting(Jacobi* jacobi, int sorts) { target(jacobi).sorts_batches = sorts != 0; }

void get_residual(cusolverDnHandle_t handle, const Jacobi* jacobi, double* residual) {
  target(residual) = convergence_of(handle, jacobi).residual;
}

void get_sweeps(cusolverDnHandle_t handle, const Jacobi* jacobi, int* sweeps) {
  target(sweeps) = convergence_of(handle, jacobi).sweeps;
}

}  // namespace lockstep::detail::cusolver
