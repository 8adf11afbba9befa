// The arguments of the triangular and banded solvers, and of the incomplete factorizations.
#include "api.hpp"

namespace lockstep::detail::cusparse {
namespace {

void check_triangle(Handle handle, Operation op, const void* alpha, SparseIn a, cudaDataType compute_type,
                    int algorithm, const TrianglePlan* plan) {
  require_valid(handle != nullptr && alpha != nullptr && plan != nullptr && algorithm == 0);
  check_operation(op, given(a).type);
  require_valid(a->rows == a->columns);
  require_supported(a->format != CUSPARSE_FORMAT_CSC && a->batch_count == 1);
  require_supported(is_standard(a->type) && compute_type == a->type);
}

void check_sides(int64_t rows, cudaDataType type, const Dense& b, const Dense& c) {
  require_valid(b.rows == rows && c.rows == rows && b.columns == c.columns);
  require_supported(b.type == type && c.type == type);
}

Dense right_side(DenseIn b, Operation op) {
  require_supported(op != CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE && given(b).batch_count == 1);
  require_valid(is_between(op, 0, 1));
  return operand(b, op);
}

void analyse(Handle handle, Operation op, SparseIn a, int64_t columns, TrianglePlan& plan) {
  plan = {backend::analyse_triangle(*handle, operand(a, op), a->fill_mode == CUSPARSE_FILL_MODE_LOWER,
                                    a->diagonal_type == CUSPARSE_DIAG_TYPE_UNIT, columns),
          a->type, a->rows};
}

// As with NVIDIA's, the matrix, its attributes and its operation are those that were analysed, and the
// number of right-hand sides may be another.
void solve(Handle handle, const void* alpha, const TrianglePlan& plan, const Dense& b, const Dense& c) {
  require(plan.triangle != nullptr, CUSPARSE_STATUS_NOT_INITIALIZED);
  check_sides(plan.rows, plan.type, b, c);
  if (!c.is_empty()) backend::solve_triangle(*handle, scalar(*handle, alpha, plan.type), plan.triangle, b, c);
}

void solve(const backend::Context& context, const Banded& systems, bool is_valid, Workspace workspace) {
  if (workspace.is_query()) return;
  require_valid(is_valid && systems.size >= 0 && systems.count >= 0);
  if (systems.size > 0 && systems.count > 0) backend::solve_banded(context, systems);
}

Banded tridiagonal(Banded::Layout layout, bool pivots, int m, Values dl, Values d, Values du, Values x, int count,
                   int stride) {
  return {layout, x.type, m, count, stride, pivots, x.first, 3, {dl.first, d.first, du.first}};
}

Sparse to_factorize(Handle handle, int m, int nnz, cusparseMatDescr_t description, Values values, const int* offsets,
                    const int* indices, FactorInfo info, int policy) {
  legacy(handle);
  require_valid(m > 0 && info.plan != nullptr && is_between(policy, 0, 1));
  return compressed(m, m, nnz, offsets, indices, values, base_of_general(description));
}

}  // namespace

void analyse_spsv(Handle handle, Operation op, const void* alpha, SparseIn a, cusparseConstDnVecDescr_t,
                  cusparseDnVecDescr_t, cudaDataType compute_type, cusparseSpSVAlg_t algorithm, TrianglePlan* plan,
                  Workspace workspace) {
  check_triangle(handle, op, alpha, a, compute_type, algorithm, plan);
  if (!workspace.is_query()) analyse(handle, op, a, 1, *plan);
}

void spsv(Handle handle, Operation op, const void* alpha, SparseIn a, cusparseConstDnVecDescr_t x,
          cusparseDnVecDescr_t y, cudaDataType compute_type, cusparseSpSVAlg_t algorithm, TrianglePlan* plan) {
  check_triangle(handle, op, alpha, a, compute_type, algorithm, plan);
  solve(handle, alpha, *plan, operand(x), operand(y));
}

void analyse_spsm(Handle handle, Operation op_a, Operation op_b, const void* alpha, SparseIn a, DenseIn b, DenseIn c,
                  cudaDataType compute_type, cusparseSpSMAlg_t algorithm, TrianglePlan* plan, Workspace workspace) {
  check_triangle(handle, op_a, alpha, a, compute_type, algorithm, plan);
  check_sides(a->rows, a->type, right_side(b, op_b), operand(c));
  if (!workspace.is_query()) analyse(handle, op_a, a, c->columns, *plan);
}

void spsm(Handle handle, Operation op_a, Operation op_b, const void* alpha, SparseIn a, DenseIn b, DenseIn c,
          cudaDataType compute_type, cusparseSpSMAlg_t algorithm, TrianglePlan* plan) {
  check_triangle(handle, op_a, alpha, a, compute_type, algorithm, plan);
  solve(handle, alpha, *plan, right_side(b, op_b), operand(c));
}

void update_triangle(Handle handle, TrianglePlan* plan, void* values, int part) {
  require_valid(handle != nullptr && values != nullptr && is_between(part, 0, 1));
  require(given(plan).triangle != nullptr, CUSPARSE_STATUS_NOT_INITIALIZED);
  backend::update_triangle(*handle, plan->triangle, values, part == CUSPARSE_SPSV_UPDATE_DIAGONAL);
}

void gtsv_columns(bool pivots, Handle handle, int m, int n, Values dl, Values d, Values du, Values b, int ldb,
                  Workspace workspace) {
  solve(legacy(handle), tridiagonal(Banded::Layout::one_matrix, pivots, m, dl, d, du, b, n, ldb), m >= 3 && ldb >= m,
        workspace);
}

void gtsv_strided(Handle handle, int m, Values dl, Values d, Values du, Values x, int count, int stride,
                  Workspace workspace) {
  solve(legacy(handle), tridiagonal(Banded::Layout::strided, false, m, dl, d, du, x, count, stride),
        m >= 3 && count > 0 && stride >= m, workspace);
}

// Algorithm 0 does not pivot. The other two, LU and QR, are both stable.
void gtsv_interleaved(Handle handle, int algorithm, int m, Values dl, Values d, Values du, Values x, int count,
                      Workspace workspace) {
  solve(legacy(handle), tridiagonal(Banded::Layout::interleaved, algorithm != 0, m, dl, d, du, x, count, 1),
        is_between(algorithm, 0, 2), workspace);
}

// There is one algorithm, whatever the number says.
void gpsv_interleaved(Handle handle, int, int m, Values ds, Values dl, Values d, Values du, Values dw, Values x,
                      int count, Workspace workspace) {
  const Banded systems{Banded::Layout::interleaved,
                       x.type,
                       m,
                       count,
                       1,
                       true,
                       x.first,
                       5,
                       {ds.first, dl.first, d.first, du.first, dw.first}};
  solve(legacy(handle), systems, true, workspace);
}

void size_factorization(Handle handle, int m, int nnz, cusparseMatDescr_t description, Values values,
                        const int* offsets, const int* indices, FactorInfo info, int* bytes) {
  to_factorize(handle, m, nnz, description, values, offsets, indices, info, 0);
  given(bytes) = Workspace::size;
}

void analyse_factorization(Handle handle, int m, int nnz, cusparseMatDescr_t description, Values values,
                           const int* offsets, const int* indices, FactorInfo info, int policy, void*) {
  const Sparse a = to_factorize(handle, m, nnz, description, values, offsets, indices, info, policy);
  info.plan->factors = backend::analyse_factors(*handle, a, info.is_cholesky);
  info.plan->analysed = a;
}

void factorize(Handle handle, int m, int nnz, cusparseMatDescr_t description, Values values, const int* offsets,
               const int* indices, FactorInfo info, int policy, void*) {
  const Sparse a = to_factorize(handle, m, nnz, description, values, offsets, indices, info, policy);
  const FactorPlan& plan = *info.plan;
  require_valid(plan.factors != nullptr && plan.analysed.rows == m && plan.analysed.nnz == nnz);
  require_valid(!plan.boost.is_enabled || plan.boost.value.type == a.type);
  backend::factorize(*handle, plan.factors, a, plan.boost);
}

void get_zero_pivot(Handle handle, FactorPlan* plan, int* position) {
  const backend::Context& context = legacy(handle);
  require_valid(given(plan).factors != nullptr && position != nullptr);
  require(!backend::find_zero_pivot(context, plan->factors, position), CUSPARSE_STATUS_ZERO_PIVOT);
}

void set_boost(Handle handle, FactorPlan* plan, int enable, const double* tolerance, Values value) {
  const backend::Context& context = legacy(handle);
  given(plan).boost =
      enable == 0 ? Boost{}
                  : Boost{true, scalar(context, tolerance, CUDA_R_64F), scalar(context, value.first, value.type)};
}

}  // namespace lockstep::detail::cusparse
