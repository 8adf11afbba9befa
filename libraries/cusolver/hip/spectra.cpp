// Eigenvalues and singular values through hipSOLVER.
#include "engine.hpp"

namespace lockstep::detail::cusolver {
namespace {

// hipSOLVER has these twice, for syevj and for gesvdj.
struct JacobiFunctions {
  decltype(&hipsolverDnCreateSyevjInfo) create;
  decltype(&hipsolverDnDestroySyevjInfo) destroy;
  decltype(&hipsolverDnXsyevjSetTolerance) set_tolerance;
  decltype(&hipsolverDnXsyevjSetMaxSweeps) set_most_sweeps;
  decltype(&hipsolverDnXsyevjSetSortEig) set_sorting;
  decltype(&hipsolverDnXsyevjGetResidual) get_residual;
  decltype(&hipsolverDnXsyevjGetSweeps) get_sweeps;
};

constexpr JacobiFunctions of_syevj = {hipsolverDnCreateSyevjInfo,    hipsolverDnDestroySyevjInfo,
                                      hipsolverDnXsyevjSetTolerance, hipsolverDnXsyevjSetMaxSweeps,
                                      hipsolverDnXsyevjSetSortEig,   hipsolverDnXsyevjGetResidual,
                                      hipsolverDnXsyevjGetSweeps};
constexpr JacobiFunctions of_gesvdj = {hipsolverDnCreateGesvdjInfo,    hipsolverDnDestroyGesvdjInfo,
                                       hipsolverDnXgesvdjSetTolerance, hipsolverDnXgesvdjSetMaxSweeps,
                                       hipsolverDnXgesvdjSetSortEig,   hipsolverDnXgesvdjGetResidual,
                                       hipsolverDnXgesvdjGetSweeps};

}  // namespace

// hipSOLVER's object for the settings, which also owns the device memory that receives the residual.
struct Outcome {
  explicit Outcome(JacobiFunctions functions) : functions(functions) { check_solver(functions.create(&settings)); }
  Outcome(const Outcome&) = delete;
  Outcome& operator=(const Outcome&) = delete;
  ~Outcome() { functions.destroy(settings); }

  JacobiFunctions functions;
  void* settings = nullptr;
};

namespace {

void* settings_for(Jacobi& jacobi, const JacobiFunctions& functions) {
  if (jacobi.outcome == nullptr) jacobi.outcome = std::make_shared<Outcome>(functions);
  void* const settings = jacobi.outcome->settings;
  check_solver(functions.set_tolerance(settings, jacobi.tolerance));
  check_solver(functions.set_most_sweeps(settings, jacobi.most_sweeps));
  check_solver(functions.set_sorting(settings, jacobi.sorts_batches));
  return settings;
}

hipsolverEigMode_t mode_for(bool with_vectors) {
  return with_vectors ? HIPSOLVER_EIG_MODE_VECTOR : HIPSOLVER_EIG_MODE_NOVECTOR;
}

hipsolverEigType_t translate(cusolverEigType_t form) {
  if (form == CUSOLVER_EIG_TYPE_1) return HIPSOLVER_EIG_TYPE_1;
  return form == CUSOLVER_EIG_TYPE_2 ? HIPSOLVER_EIG_TYPE_2 : HIPSOLVER_EIG_TYPE_3;
}

}  // namespace

Convergence backend::convergence(cusolverDnHandle_t handle, const Outcome& outcome) {
  check(cudaStreamSynchronize(handle->stream));
  Convergence result = {};
  check_solver(outcome.functions.get_residual(solver_of(handle), outcome.settings, &result.residual));
  check_solver(outcome.functions.get_sweeps(solver_of(handle), outcome.settings, &result.sweeps));
  return result;
}

void backend::syev(cusolverDnHandle_t handle, const Eigenproblem& problem, int* info, int count, Jacobi* jacobi) {
  const Matrix &a = problem.a, &b = problem.b;
  const Matrix values(real_type(a.type), problem.values, a.rows);
  const hipsolverEigMode_t mode = mode_for(problem.mode == CUSOLVER_EIG_MODE_VECTOR);
  const hipsolverFillMode_t fill = translate(problem.fill);
  void* const settings = jacobi != nullptr ? settings_for(*jacobi, of_syevj) : nullptr;
  info = info_for(handle, info, count);
  if (problem.is_generalized && jacobi != nullptr) {
    LOCKSTEP_CALL_SOLVER(sygvj, hegvj, handle, a.type, translate(problem.form), mode, fill, a.rows, Array(a), a.leading,
                         Array(b), b.leading, Array(values), nullptr, 0, info, settings);
  } else if (problem.is_generalized) {
    LOCKSTEP_CALL_SOLVER(sygvd, hegvd, handle, a.type, translate(problem.form), mode, fill, a.rows, Array(a), a.leading,
                         Array(b), b.leading, Array(values), nullptr, 0, info);
  } else if (jacobi == nullptr) {
    for (int index = 0; index < count; ++index)
      LOCKSTEP_CALL_SOLVER(syevd, heevd, handle, a.type, mode, fill, a.rows, Array(a.in_batch(index)), a.leading,
                           Array(values.in_batch(index)), nullptr, 0, info + index);
  } else if (jacobi->was_batched) {
    LOCKSTEP_CALL_SOLVER(syevjBatched, heevjBatched, handle, a.type, mode, fill, a.rows, Array(a), a.leading,
                         Array(values), nullptr, 0, info, settings, count);
  } else {
    LOCKSTEP_CALL_SOLVER(syevj, heevj, handle, a.type, mode, fill, a.rows, Array(a), a.leading, Array(values), nullptr,
                         0, info, settings);
  }
}

void backend::gesvd(cusolverDnHandle_t handle, const SingularProblem& problem, int* info, int count, Jacobi* jacobi) {
  const Matrix &a = problem.a, &u = problem.u, &v = problem.v;
  const Array values(problem.values);
  info = info_for(handle, info, count);
  if (!problem.gives_v)
    return LOCKSTEP_CALL_SOLVER(gesvd, gesvd, handle, a.type, problem.left_job, problem.right_job, a.rows, a.columns,
                                Array(a), a.leading, values, Array(u), u.leading, Array(v), v.leading, nullptr, 0,
                                nullptr, info);
  // Only gesvdj gives V itself.
  Jacobi usual;
  void* const settings = settings_for(jacobi != nullptr ? *jacobi : usual, of_gesvdj);
  const hipsolverEigMode_t mode = mode_for(problem.left_job != 'N');
  if (jacobi != nullptr && jacobi->was_batched)
    return LOCKSTEP_CALL_SOLVER(gesvdjBatched, gesvdjBatched, handle, a.type, mode, a.rows, a.columns, Array(a),
                                a.leading, values, Array(u), u.leading, Array(v), v.leading, nullptr, 0, info, settings,
                                count);
  LOCKSTEP_CALL_SOLVER(gesvdj, gesvdj, handle, a.type, mode, int{problem.left_job != 'A'}, a.rows, a.columns, Array(a),
                       a.leading, values, Array(u), u.leading, Array(v), v.leading, nullptr, 0, info, settings);
}

}  // namespace lockstep::detail::cusolver
