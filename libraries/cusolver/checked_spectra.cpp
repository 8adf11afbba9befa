// The checks of eigenproblems and singular value problems, and the choice of some eigenvalues among all.
#include <string_view>
#include <vector>

#include "checked.hpp"

namespace lockstep::detail::cusolver {
namespace {

bool is_mode(cusolverEigMode_t mode) { return mode == CUSOLVER_EIG_MODE_NOVECTOR || mode == CUSOLVER_EIG_MODE_VECTOR; }
bool is_job(char job) { return std::string_view("ASON").find(job) != std::string_view::npos; }

// All functions have their arguments in the same order, but each has only some of them.
void check_eigenproblem(const Checks& expect, const Eigenproblem& problem, const EigenOptions& options) {
  const int n = problem.a.rows;
  const std::optional<Selection>& selection = options.selection;
  int position = options.is_generic ? 1 : 0;
  if (problem.is_generalized)
    expect(problem.form >= CUSOLVER_EIG_TYPE_1 && problem.form <= CUSOLVER_EIG_TYPE_3, ++position);
  expect(is_mode(problem.mode), ++position);
  if (selection)
    expect(selection->range >= CUSOLVER_EIG_RANGE_ALL && selection->range <= CUSOLVER_EIG_RANGE_V, ++position);
  expect(is_triangle(problem.fill), ++position);
  expect(n >= 0, ++position);
  expect(has_room(problem.a), position += options.is_generic ? 3 : 2);
  if (problem.is_generalized) expect(has_room(problem.b), position += 2);
  if (selection && selection->range == CUSOLVER_EIG_RANGE_V)
    expect(n == 0 || selection->lower < selection->upper, position + 2);
  if (selection && selection->range == CUSOLVER_EIG_RANGE_I) {
    expect(selection->first >= 1 && selection->first <= std::max(n, 1), position + 3);
    expect(selection->last >= std::min(n, selection->first) && selection->last <= n, position + 4);
  }
  if (options.is_generic && options.batch) expect(*options.batch > 0, 16);
}

// The first of the ascending values that lies in the interval, and the first beyond it.
template <class Real>
std::pair<int, int> find_interval(cudaStream_t stream, const Eigenproblem& problem, const Selection& selection) {
  std::vector<Real> values(problem.a.rows);
  check(cudaMemcpyAsync(values.data(), problem.values, values.size() * sizeof(Real), cudaMemcpyDefault, stream));
  check(cudaStreamSynchronize(stream));
  const auto count_up_to = [&](double bound) {
    return static_cast<int>(std::count_if(values.begin(), values.end(), [=](Real value) { return value <= bound; }));
  };
  return {count_up_to(selection.lower), count_up_to(selection.upper)};
}

// Moves the columns from `first` to `end` to the front, in pieces that do not overlap their new places.
void move_to_front(cudaStream_t stream, const Matrix& matrix, int first, int end) {
  const size_t size = size_of(matrix.type);
  for (int64_t from = first; first > 0 && from < end; from += first)
    check(cudaMemcpy2DAsync(matrix.at(0, from - first), matrix.leading * size, matrix.at(0, from),
                            matrix.leading * size, matrix.rows * size, std::min<int64_t>(first, end - from),
                            cudaMemcpyDefault, stream));
}

int select(cudaStream_t stream, const Eigenproblem& problem, const Selection& selection) {
  const auto find = is_single(problem.a.type) ? find_interval<float> : find_interval<double>;
  const auto [first, end] = selection.range == CUSOLVER_EIG_RANGE_I ? std::pair(selection.first - 1, selection.last)
                                                                    : find(stream, problem, selection);
  move_to_front(stream, {real_type(problem.a.type), problem.values, 1, problem.a.rows, 1}, first, end);
  if (problem.mode == CUSOLVER_EIG_MODE_VECTOR) move_to_front(stream, problem.a, first, end);
  return end - first;
}

// `length` is that of the vectors.
Matrix vectors_for(char job, const Matrix& given, int length, int diagonal) {
  if (job != 'A' && job != 'S') return {given.type, nullptr, 0, 0, given.leading};
  return {given.type, given.first, length, job == 'A' ? length : diagonal, given.leading};
}

// `position` is that of m.
void check_shapes(const Checks& expect, int position, const Matrix& a, const Matrix& u, const Matrix& v) {
  expect(a.rows >= 0, position);
  expect(a.columns >= 0, position + 1);
  expect(has_room(a), position + 3);
  expect(has_room(u), position + 6);
  expect(has_room(v), position + 8);
}

// Those that give V want room for the vectors even when they compute none.
SingularProblem problem_with_v(const Checks& expect, int position, cusolverEigMode_t mode, char job, const Matrix& a,
                               void* values, const Matrix& u, const Matrix& v) {
  expect(is_mode(mode), 1);
  const auto problem_for = [&](char job) -> SingularProblem {
    return {
        job, job, a, values, vectors_for(job, u, a.rows, a.diagonal()), vectors_for(job, v, a.columns, a.diagonal()),
        true};
  };
  const SingularProblem with_vectors = problem_for(job);
  check_shapes(expect, position, a, with_vectors.u, with_vectors.v);
  return mode == CUSOLVER_EIG_MODE_VECTOR ? with_vectors : problem_for('N');
}

void begin(Jacobi* jacobi, bool is_batched, const Matrix& a) {
  if (jacobi == nullptr) return;
  jacobi->was_batched = is_batched;
  jacobi->was_empty = a.diagonal() == 0;
}

}  // namespace

int checked::syev(cusolverDnHandle_t handle, const Eigenproblem& problem, int* info, const EigenOptions& options) {
  const Checks expect(handle, info);
  check_eigenproblem(expect, problem, options);
  begin(options.jacobi, options.batch.has_value(), problem.a);
  const int count = options.batch.value_or(1);
  if (problem.a.rows == 0 || count <= 0) {
    expect.report(0, count);
    return 0;
  }
  backend::syev(handle, problem, info, count, options.jacobi);
  if (!options.selection || options.selection->range == CUSOLVER_EIG_RANGE_ALL) return problem.a.rows;
  return select(handle->stream, problem, *options.selection);
}

void checked::gesvd(cusolverDnHandle_t handle, char left_job, char right_job, Matrix a, void* values, Matrix u,
                    Matrix v, int* info) {
  const Checks expect(handle, info);
  expect(is_job(left_job), 1);
  expect(is_job(right_job) && (left_job != 'O' || right_job != 'O'), 2);
  u = vectors_for(left_job, u, a.rows, a.diagonal());
  v = vectors_for(right_job, v, a.columns, a.diagonal());
  std::swap(v.rows, v.columns);
  check_shapes(expect, 3, a, u, v);
  if (a.diagonal() == 0) return expect.report(0);
  // NVIDIA's gesvd takes no wide matrix, and blames no argument for it.
  expect(a.rows >= a.columns, 0);
  backend::gesvd(handle, {left_job, right_job, a, values, u, v}, info, 1, nullptr);
}

void checked::gesvdj(cusolverDnHandle_t handle, cusolverEigMode_t mode, bool is_thin, Matrix a, void* values, Matrix u,
                     Matrix v, int* info, Jacobi* jacobi) {
  const Checks expect(handle, info);
  const SingularProblem problem = problem_with_v(expect, 3, mode, is_thin ? 'S' : 'A', a, values, u, v);
  begin(jacobi, false, a);
  if (a.diagonal() == 0) return expect.report(0);
  backend::gesvd(handle, problem, info, 1, jacobi);
}

void checked::gesvdj_batched(cusolverDnHandle_t handle, cusolverEigMode_t mode, Matrix a, void* values, Matrix u,
                             Matrix v, int lwork, int* info, Jacobi* jacobi, int count) {
  constexpr int largest = 32;
  const Checks expect(handle, info);
  expect(a.rows <= largest, 2);
  expect(a.columns <= largest, 3);
  const SingularProblem problem = problem_with_v(expect, 2, mode, 'A', a, values, u, v);
  expect(lwork > 0, 12);
  expect(count >= 0, 15);
  begin(jacobi, true, a);
  if (a.diagonal() == 0 || count == 0) return expect.report(0, count);
  backend::gesvd(handle, problem, info, count, jacobi);
}

}  // namespace lockstep::detail::cusolver
