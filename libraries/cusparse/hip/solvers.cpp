// Triangular and banded systems, and incomplete factorizations, over hipSPARSE.
#include "hipsparse.hpp"

namespace lockstep::detail::cusparse::backend {

struct Triangle {
  Sparse matrix;  // Its arrays are the copies below, in which a conjugation is done.
  bool is_lower = false;
  bool is_unit = false;
  int64_t columns = 0;  // The right-hand sides that the analysis and its buffer are for.
  Memory offsets;
  Memory indices;
  Memory values;
  Memory buffer;
  SparseDescriptor descriptor;  // It holds the analysis.
  Owned<hipsparseSpSVDescr_t, hipsparseSpSV_destroyDescr> vector_plan;
  Owned<hipsparseSpSMDescr_t, hipsparseSpSM_destroyDescr> matrix_plan;
};

struct Factors {
  Owned<csrilu02Info_t, hipsparseDestroyCsrilu02Info> lu;
  Owned<csric02Info_t, hipsparseDestroyCsric02Info> cholesky;  // Null for LU.
  LegacyDescriptor description;
  Memory buffer;
  // ROCm 5 misses a zero pivot by which no later row divides, so this holds the first one on the diagonal, or -1.
  Memory zero_pivot = allocate(sizeof(int));
};

namespace {

// Some releases pass the buffer to a solve again.
template <class Solve, class... Arguments>
hipsparseStatus_t call_solve(Solve solve, void* buffer, const Arguments&... arguments) {
  if constexpr (std::is_invocable_v<Solve, const Arguments&...>) {
    return solve(arguments...);
  } else {
    return solve(arguments..., buffer);
  }
}

// It analyses the triangle if that has no buffer yet, and otherwise solves. Both sides are stored column by column.
void run_stage(const Session& handle, Untyped alpha, Triangle& triangle, const Dense& b, const Dense& c) {
  const auto run = [&](auto size, auto analyse, auto solve, const auto&... arguments) {
    if (triangle.buffer != nullptr) return check(call_solve(solve, triangle.buffer, handle, arguments...));
    size_t bytes = 0;
    check(size(handle, arguments..., &bytes));
    triangle.buffer = allocate(bytes);
    check(analyse(handle, arguments..., triangle.buffer));
  };
  const hipsparseOperation_t op = operation(triangle.matrix.is_transposed);
  if (c.columns == 1) {
    run(hipsparseSpSV_bufferSize, hipsparseSpSV_analysis, hipsparseSpSV_solve, op, alpha, triangle.descriptor,
        describe_vector(b), describe_vector(c), translate(c.type), HIPSPARSE_SPSV_ALG_DEFAULT, triangle.vector_plan);
  } else {
    run(hipsparseSpSM_bufferSize, hipsparseSpSM_analysis, hipsparseSpSM_solve, op, operation(false), alpha,
        triangle.descriptor, describe(b, false), describe(c, false), translate(c.type), HIPSPARSE_SPSM_ALG_DEFAULT,
        triangle.matrix_plan);
  }
}

void analyse_for(const Context& context, Triangle& triangle, int64_t columns) {
  // Earlier solves may still use the analysis that this replaces.
  check(cudaStreamSynchronize(context.stream));
  const Sparse& a = triangle.matrix;
  triangle.columns = 0;
  triangle.buffer = {};
  triangle.vector_plan = {};
  triangle.matrix_plan = {};
  triangle.descriptor = describe(a);
  const hipsparseFillMode_t fill_mode = triangle.is_lower ? HIPSPARSE_FILL_MODE_LOWER : HIPSPARSE_FILL_MODE_UPPER;
  const hipsparseDiagType_t diagonal_type = triangle.is_unit ? HIPSPARSE_DIAG_TYPE_UNIT : HIPSPARSE_DIAG_TYPE_NON_UNIT;
  check(hipsparseSpMatSetAttribute(triangle.descriptor, HIPSPARSE_SPMAT_FILL_MODE, &fill_mode, sizeof(fill_mode)));
  check(hipsparseSpMatSetAttribute(triangle.descriptor, HIPSPARSE_SPMAT_DIAG_TYPE, &diagonal_type,
                                   sizeof(diagonal_type)));
  check(hipsparseSpSV_createDescr(triangle.vector_plan.place()));
  check(hipsparseSpSM_createDescr(triangle.matrix_plan.place()));
  const Staged sides(context, {nullptr, a.type, a.rows, columns}, a.type, Staged::Use::output, true);
  run_stage(Session(context, false), address_of(constant(a.type, 1)), triangle, *sides, *sides);
  check(cudaStreamSynchronize(context.stream));
  triangle.columns = columns;
}

Memory copy_of(const Context& context, const void* array, size_t bytes) {
  Memory result = allocate(bytes);
  check(cudaMemcpyAsync(result, array, bytes, cudaMemcpyDefault, context.stream));
  return result;
}

}  // namespace

std::shared_ptr<Triangle> analyse_triangle(const Context& context, const Sparse& a, bool is_lower, bool is_unit,
                                           int64_t columns) {
  auto triangle = std::make_shared<Triangle>();
  Sparse& own = triangle->matrix = a;
  if (own.nnz == 0) return triangle;
  require(a.values != nullptr, CUSPARSE_STATUS_INVALID_VALUE);
  own.offsets = triangle->offsets = copy_of(context, a.offsets, a.offset_count() * a.index_size());
  own.indices = triangle->indices = copy_of(context, a.indices, a.nnz * a.index_size());
  own.values = triangle->values = allocate(a.nnz * size_of(a.type));
  update_triangle(context, triangle, a.values, false);
  triangle->is_lower = is_lower;
  triangle->is_unit = is_unit;
  if (columns > 0) analyse_for(context, *triangle, columns);
  return triangle;
}

void update_triangle(const Context& context, const std::shared_ptr<Triangle>& triangle, void* values,
                     bool is_diagonal) {
  const Sparse& own = triangle->matrix;
  if (own.nnz == 0) return;
  Dense source = own.entries();
  source.first = values;
  if (is_diagonal) return set_diagonal(context.stream, source, own);
  copy(context.stream, source, {own.values, own.type, own.nnz});
}

void solve_triangle(const Context& context, const Scalar& alpha, const std::shared_ptr<Triangle>& triangle,
                    const Dense& b, const Dense& c) {
  if (triangle->matrix.nnz == 0) return blend(context.stream, alpha, b, constant(c.type, 0), c);
  if (c.columns != triangle->columns) analyse_for(context, *triangle, c.columns);
  // ROCm 5 solves only for columns, and takes B and C to have one leading dimension.
  const auto is_packed = [](const Dense& a) { return a.row_step == 1 && (a.columns == 1 || a.column_step == a.rows); };
  const Staged input(context, b, b.type, Staged::Use::input, !is_packed(b));
  const Staged output(context, c, c.type, Staged::Use::output, !is_packed(c));
  run_stage(Session(context), address_of(alpha), *triangle, *input, *output);
  output.write_back();
}

// Asks for the buffer's size, and calls the function with one.
#define LOCKSTEP_SOLVE_BANDED(name, ...)                                                   \
  do {                                                                                     \
    size_t bytes = 0;                                                                      \
    LOCKSTEP_CALL_TYPED(systems.type, name##_bufferSizeExt, handle, __VA_ARGS__, &bytes);  \
    LOCKSTEP_CALL_TYPED(systems.type, name, handle, __VA_ARGS__, Scratch(context, bytes)); \
  } while (false)

void solve_banded(const Context& context, const Banded& systems) {
  const Session handle(context);
  const auto band = [&](int number) { return Untyped{systems.diagonals[number]}; };
  const Untyped x{systems.x};
  const int m = systems.size;
  if (systems.diagonal_count == 5) {
    LOCKSTEP_SOLVE_BANDED(gpsvInterleavedBatch, 0, m, band(0), band(1), band(2), band(3), band(4), x, systems.count);
  } else if (systems.layout == Banded::Layout::interleaved) {
    // hipSPARSE hands the number on to rocSPARSE, for which 1 is the unstable algorithm. 2 is stable in both.
    LOCKSTEP_SOLVE_BANDED(gtsvInterleavedBatch, systems.pivots ? 2 : 0, m, band(0), band(1), band(2), x, systems.count);
  } else if (systems.layout == Banded::Layout::strided) {
    LOCKSTEP_SOLVE_BANDED(gtsv2StridedBatch, m, band(0), band(1), band(2), x, systems.count, systems.stride);
  } else if (systems.pivots) {
    LOCKSTEP_SOLVE_BANDED(gtsv2, m, systems.count, band(0), band(1), band(2), x, systems.stride);
  } else {
    LOCKSTEP_SOLVE_BANDED(gtsv2_nopivot, m, systems.count, band(0), band(1), band(2), x, systems.stride);
  }
}

// Calls that stage of whichever factorization `factors` is for.
#define LOCKSTEP_FACTORIZE(lu_stage, cholesky_stage, ...)                                                           \
  factors->cholesky == nullptr                                                                                      \
      ? LOCKSTEP_CALL_TYPED(a.type, lu_stage, handle, a.rows, a.nnz, factors->description, Untyped{a.values},       \
                            Untyped{a.offsets}, Untyped{a.indices}, factors->lu, __VA_ARGS__)                       \
      : LOCKSTEP_CALL_TYPED(a.type, cholesky_stage, handle, a.rows, a.nnz, factors->description, Untyped{a.values}, \
                            Untyped{a.offsets}, Untyped{a.indices}, factors->cholesky, __VA_ARGS__)

std::shared_ptr<Factors> analyse_factors(const Context& context, const Sparse& a, bool is_cholesky) {
  // rocSPARSE conjugates the wrong factor in a complex Cholesky factorization.
  require(!is_cholesky || !is_complex(a.type), CUSPARSE_STATUS_NOT_SUPPORTED);
  auto factors = std::make_shared<Factors>();
  check(cudaMemsetAsync(factors->zero_pivot, -1, sizeof(int), context.stream));
  check(is_cholesky ? hipsparseCreateCsric02Info(factors->cholesky.place())
                    : hipsparseCreateCsrilu02Info(factors->lu.place()));
  factors->description = describe_base(a.base);
  const Session handle(context);
  int bytes = 0;
  LOCKSTEP_FACTORIZE(csrilu02_bufferSize, csric02_bufferSize, &bytes);
  factors->buffer = allocate(bytes);
  LOCKSTEP_FACTORIZE(csrilu02_analysis, csric02_analysis, HIPSPARSE_SOLVE_POLICY_USE_LEVEL, factors->buffer);
  return factors;
}

void factorize(const Context& context, const std::shared_ptr<Factors>& factors, const Sparse& a, const Boost& boost) {
  const Session handle(context, boost.value.on_device != nullptr);
  if (factors->cholesky == nullptr) {
    LOCKSTEP_CALL_TYPED(a.type, csrilu02_numericBoost, handle, factors->lu, boost.is_enabled,
                        address_of(boost.tolerance), address_of(boost.value));
  }
  LOCKSTEP_FACTORIZE(csrilu02, csric02, HIPSPARSE_SOLVE_POLICY_USE_LEVEL, factors->buffer);
  check(cudaMemsetAsync(factors->zero_pivot, -1, sizeof(int), context.stream));
  find_zero_on_diagonal(context.stream, a, Untyped{factors->zero_pivot});
}

bool find_zero_pivot(const Context& context, const std::shared_ptr<Factors>& factors, int* position) {
  const Session handle(context, false);
  int reported = -1;
  const hipsparseStatus_t status = factors->cholesky == nullptr
                                       ? hipsparseXcsrilu02_zeroPivot(handle, factors->lu, &reported)
                                       : hipsparseXcsric02_zeroPivot(handle, factors->cholesky, &reported);
  if (status != HIPSPARSE_STATUS_ZERO_PIVOT) check(status);
  int first = -1;
  copy_and_wait(context, &first, factors->zero_pivot, sizeof(int));
  if (first < 0 || (reported >= 0 && reported < first)) first = reported;
  copy_and_wait(context, position, &first, sizeof(int));
  return first >= 0;
}

}  // namespace lockstep::detail::cusparse::backend
