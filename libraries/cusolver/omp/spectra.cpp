// Eigenvalues and singular values on the CPU. LAPACK's methods also serve the functions that are named after Jacobi's:
// they reach the precision of the type, which is all that a tolerance can ask, and make no sweeps.
#include <atomic>
#include <cmath>
#include <limits>
#include <vector>

#include "matrices.hpp"

namespace lockstep::detail::cusolver {

struct Outcome {
  std::atomic<double> residual{0};
};

namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// Beyond these orders, the workspaces of syevd with vectors and of gesdd have more elements than LAPACK can count.
constexpr int largest_for_syevd = 32766;
constexpr int largest_for_gesdd = 20000;

// What a call with Jacobi settings needs beyond the results.
struct Extras {
  Extras(Jacobi* jacobi) : is_jacobi(jacobi != nullptr) {
    if (jacobi == nullptr) return;
    keeps_order = jacobi->was_batched && !jacobi->sorts_batches;
    if (!jacobi->was_batched) outcome = jacobi->outcome = std::make_shared<Outcome>();
  }
  bool need_vectors() const { return keeps_order || outcome != nullptr; }

  bool is_jacobi;
  bool keeps_order = false;
  std::shared_ptr<Outcome> outcome;
};

template <class Visit>
void for_each_element(const Matrix& matrix, Visit visit) {
  for (int column = 0; column < matrix.columns; ++column)
    for (int row = 0; row < matrix.rows; ++row) visit(row, column);
}

bool is_stored(cublasFillMode_t fill, int row, int column) {
  return fill == CUBLAS_FILL_MODE_FULL || (fill == CUBLAS_FILL_MODE_LOWER ? row >= column : row <= column);
}

// For other matrices, LAPACK's iterations may print a complaint or never end.
bool is_finite(const Matrix& a, cublasFillMode_t fill) {
  bool all = true;
  for_each_element(a, [&](int row, int column) {
    if (!is_stored(fill, row, column)) return;
    const Number element = get(a, row, column);
    const bool is_real = row == column && fill != CUBLAS_FILL_MODE_FULL;
    all &= std::isfinite(element.real()) && (is_real || std::isfinite(element.imag()));
  });
  return all;
}

void invalidate(std::initializer_list<Matrix> results, const Extras& extras) {
  for (const Matrix& result : results)
    for_each_element(result, [&](int row, int column) { set(result, row, column, {not_a_number, not_a_number}); });
  if (extras.outcome != nullptr) extras.outcome->residual = not_a_number;
}

Scratch whole_of(const Matrix& a, cublasFillMode_t fill) {
  Scratch whole(a.type, a.rows, a.rows);
  for_each_element(a, [&](int row, int column) {
    const Number element = is_stored(fill, row, column) ? get(a, row, column) : std::conj(get(a, column, row));
    set(whole, row, column, row == column ? element.real() : element);
  });
  return whole;
}

// The Frobenius norm of A - U diag(values) V^H, which replaces `a`.
double residual_of(const Matrix& a, const Matrix& u, const Matrix& values, const Matrix& v) {
  const Scratch scaled(a.type, a.rows, values.rows);
  for_each_element(scaled, [&](int row, int column) {
    set(scaled, row, column, get(u, row, column) * get(values, column, 0).real());
  });
  subtract_product(scaled, v, 'C', a);
  long double sum = 0;
  for_each_element(a, [&](int row, int column) { sum += std::norm(std::complex<long double>(get(a, row, column))); });
  return static_cast<double>(std::sqrt(sum));
}

// Without sorting, Jacobi's method leaves the values of a nearly diagonal matrix where they stood. So each place in
// turn gets the remaining value whose vector in `v` is largest there. `u` is exchanged along, and may have no rows.
void restore_order(const Matrix& values, const Matrix& u, const Matrix& v) {
  const auto exchange = [](const Matrix& matrix, int one, int other) {
    auto* const first = static_cast<char*>(matrix.at(0, one));
    std::swap_ranges(first, first + matrix.rows * size_of(matrix.type), static_cast<char*>(matrix.at(0, other)));
  };
  for (int place = 0; place < values.rows; ++place) {
    int best = place;
    for (int other = place + 1; other < values.rows; ++other)
      if (std::norm(get(v, place, other)) > std::norm(get(v, place, best))) best = other;
    if (best == place) continue;
    exchange({values.type, values.first, 1, values.rows, 1}, place, best);
    exchange(v, place, best);
    if (u.rows > 0) exchange(u, place, best);
  }
}

int call_syevd(bool with_vectors, cublasFillMode_t fill, const Matrix& given, const Matrix& values) {
  const StandIn a(given, with_vectors ? CUBLAS_FILL_MODE_FULL : fill);
  const char job = with_vectors ? 'V' : 'N';
  const int n = a.rows;
  const int integer_count = 3 + 5 * n;
  const int real_count = with_vectors ? 1 + 5 * n + 2 * n * n : n;
  std::vector<int> integers(integer_count);
  const Scratch reals(values.type, is_complex(a.type) ? real_count : 1);
  int info = 0;
  with_workspace(a, [&](const Matrix& workspace, int length) {
    if (is_complex(a.type))
      call(fortran::syevd, a.type, job, option(fill), n, a, a.leading, values, workspace, length, reals, real_count,
           integers.data(), integer_count, &info);
    else
      call(fortran::syevd, a.type, job, option(fill), n, a, a.leading, values, workspace, length, integers.data(),
           integer_count, &info);
  });
  return info;
}

int solve_standard(bool with_vectors, cublasFillMode_t fill, const Matrix& a, const Matrix& values,
                   const Extras& extras) {
  if (!is_finite(a, fill)) {
    invalidate({values, with_vectors ? a : Matrix()}, extras);
    return extras.is_jacobi ? a.rows + 1 : 1;
  }
  if (!extras.need_vectors()) return call_syevd(with_vectors, fill, a, values);
  const Scratch original = whole_of(a, fill);
  const Scratch spare = copy_of(with_vectors ? Matrix() : Matrix(original));
  const Matrix vectors = with_vectors ? a : Matrix(spare);
  const int info = call_syevd(true, fill, vectors, values);
  if (extras.keeps_order) restore_order(values, {}, vectors);
  if (extras.outcome != nullptr) extras.outcome->residual = residual_of(original, vectors, values, vectors);
  return info;
}

// LAPACK's sygvd takes the same steps, but would not notice that the reduced matrix has overflowed.
int solve_generalized(const Eigenproblem& problem, const Matrix& values, const Extras& extras) {
  const Matrix& a = problem.a;
  const bool with_vectors = problem.mode == CUSOLVER_EIG_MODE_VECTOR;
  if (const int minor = factor_cholesky(problem.fill, problem.b); minor > 0) {
    invalidate({values}, extras);
    return extras.is_jacobi ? minor : a.rows + minor;
  }
  int unused = 0;
  call(fortran::sygst, a.type, int{problem.form}, option(problem.fill), a.rows, a, a.leading, problem.b,
       problem.b.leading, &unused);
  const int info = solve_standard(with_vectors, problem.fill, a, values, extras);
  if (!with_vectors) return info;
  const bool multiplies = problem.form == CUSOLVER_EIG_TYPE_3;
  const char operation = multiplies == (problem.fill == CUBLAS_FILL_MODE_UPPER) ? 'C' : 'N';
  apply_triangle(multiplies ? fortran::trmm : fortran::trsm, {'L', option(problem.fill), operation, 'N'}, problem.b, a);
  return info;
}

// Divide and conquer is several times faster with vectors, but treats both sides alike.
int call_gesvd(char left_job, char right_job, const Matrix& given_a, const Matrix& values, const Matrix& given_u,
               const Matrix& given_vt) {
  const StandIn a(given_a), u(given_u), vt(given_vt);
  const int least = a.diagonal();
  const bool divides = left_job == right_job && left_job != 'N' && least <= largest_for_gesdd;
  // gesdd reduces a long matrix to a square one first, so the longer side counts only up to a point.
  const int longer = std::min(std::max(a.rows, a.columns), divides ? 2 * least : 0);
  const Scratch reals(values.type, is_complex(a.type) ? least : 1,
                      divides ? std::max(5 * least + 7, 2 * (longer + least) + 1) : 7);
  std::vector<int> integers(8 * size_t{divides} * least);
  int info = 0;
  with_workspace(a, [&](const Matrix& workspace, int length) {
    const auto call_with = [&](const auto&... last) {
      if (divides)
        call(fortran::gesdd, a.type, left_job, a.rows, a.columns, a, a.leading, values, u, u.leading, vt, vt.leading,
             workspace, length, last..., integers.data(), &info);
      else
        call(fortran::gesvd, a.type, left_job, right_job, a.rows, a.columns, a, a.leading, values, u, u.leading, vt,
             vt.leading, workspace, length, last..., &info);
    };
    is_complex(a.type) ? call_with(reals) : call_with();
  });
  return info;
}

int solve_for_v(char job, const Matrix& a, const Matrix& values, const Matrix& u, const Matrix& v,
                const Extras& extras) {
  const Scratch original = copy_of(extras.outcome != nullptr ? a : Matrix());
  const Scratch vt(a.type, v.columns, v.rows);
  const int info = call_gesvd(job, job, a, values, u, vt);
  for_each_element(v, [&](int row, int column) { set(v, row, column, std::conj(get(vt, column, row))); });
  if (extras.keeps_order) restore_order(values, u, v);
  if (extras.outcome != nullptr) extras.outcome->residual = residual_of(original, u, values, v);
  return info;
}

Matrix values_for(const Matrix& a, void* first) { return {real_type(a.type), first, a.diagonal()}; }

}  // namespace

Convergence backend::convergence(cusolverDnHandle_t handle, const Outcome& outcome) {
  check(cudaStreamSynchronize(handle->stream));
  return {outcome.residual, 0};
}

void backend::syev(cusolverDnHandle_t handle, const Eigenproblem& problem, int* info, int count, Jacobi* jacobi) {
  const bool with_vectors = problem.mode == CUSOLVER_EIG_MODE_VECTOR;
  const Extras extras(jacobi);
  require(problem.a.rows <= largest_for_syevd || !(with_vectors || extras.need_vectors()),
          CUSOLVER_STATUS_NOT_SUPPORTED);
  queue_problems(handle, info, count, [=](Work& work, size_t index) {
    const Matrix a = problem.a.in_batch(index);
    const Matrix values = values_for(a, problem.values).in_batch(index);
    use_triangle(work, &Work::updates, "a", problem.fill, a);
    if (with_vectors) work.writes("a", bytes_of(a));
    work.writes("w", bytes_of(values));
    if (!problem.is_generalized) return solve_standard(with_vectors, problem.fill, a, values, extras);
    use_triangle(work, &Work::updates, "b", problem.fill, problem.b);
    return solve_generalized(problem, values, extras);
  });
}

void backend::gesvd(cusolverDnHandle_t handle, const SingularProblem& problem, int* info, int count, Jacobi* jacobi) {
  queue_problems(handle, info, count, [problem, extras = Extras(jacobi)](Work& work, size_t index) {
    const Matrix a = problem.a.in_batch(index), u = problem.u.in_batch(index), v = problem.v.in_batch(index);
    const Matrix values = values_for(a, problem.values).in_batch(index);
    work.updates("a", bytes_of(a));
    work.writes("s", bytes_of(values));
    work.writes("u", bytes_of(u));
    work.writes(problem.gives_v ? "v" : "vt", bytes_of(v));
    if (!is_finite(a, CUBLAS_FILL_MODE_FULL)) {
      invalidate({a, values, u, v}, extras);
      return extras.is_jacobi ? a.diagonal() + 1 : 0;
    }
    if (problem.gives_v && problem.left_job != 'N') return solve_for_v(problem.left_job, a, values, u, v, extras);
    if (!extras.need_vectors()) return call_gesvd(problem.left_job, problem.right_job, a, values, u, v);
    return solve_for_v('S', a, values, Scratch(a.type, a.rows, a.diagonal()), Scratch(a.type, a.columns, a.diagonal()),
                       extras);
  });
}

}  // namespace lockstep::detail::cusolver
