// LU, Cholesky, LDL and QR on the CPU.
#include <numeric>
#include <vector>

#include "matrices.hpp"

namespace lockstep::detail::cusolver {
namespace {

// LAPACK has no such routine. Halving the matrix leaves nearly all the work to the BLAS's level 3. Returns the number
// of the first pivot that is zero, or zero.
int factor_without_pivots(const Matrix& a) {
  if (a.diagonal() == 1) {
    if (get(a, 0, 0) == 0.0) {
      for (int row = 1; row < a.rows; ++row) set(a, row, 0, 0);
      return 1;
    }
    if (a.rows > 1) apply_triangle(fortran::trsm, {'R', 'U', 'N', 'N'}, a, a.block(1, 0, a.rows - 1, 1));
    return 0;
  }
  const int half = a.diagonal() / 2;
  const Matrix right = a.block(0, half, half, a.columns - half);
  const Matrix rest = a.block(half, half, a.rows - half, a.columns - half);
  const int in_left = factor_without_pivots(a.block(0, 0, a.rows, half));
  apply_triangle(fortran::trsm, {'L', 'L', 'N', 'U'}, a, right);
  subtract_product(a.block(half, 0, rest.rows, half), right, 'N', rest);
  const int in_rest = factor_without_pivots(rest);
  return in_left > 0 || in_rest == 0 ? in_left : half + in_rest;
}

Rows bytes_of(Pivots pivots, int count) {
  return {pivots.first, count * (pivots.is_wide ? sizeof(int64_t) : sizeof(int))};
}

// LAPACK would follow a wrong pivot out of the matrix.
std::vector<int> read_pivots(Work& work, Pivots pivots, int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1);
  if (pivots.first == nullptr) return numbers;
  work.reads("pivots", bytes_of(pivots, count));
  for (int i = 0; i < count; ++i) {
    const int64_t row = pivots.is_wide ? static_cast<int64_t*>(pivots.first)[i] : static_cast<int*>(pivots.first)[i];
    if (row < 1 || row > count) work.fail("pivots", "a row number outside the matrix");
    numbers[i] = static_cast<int>(row);
  }
  return numbers;
}

void solve_cholesky(Work& work, cublasFillMode_t fill, const Matrix& a, const Matrix& b) {
  use_triangle(work, &Work::reads, "a", fill, a);
  work.updates("b", bytes_of(b));
  int unused = 0;
  call(fortran::potrs, a.type, option(fill), a.rows, b.columns, a, a.leading, b, b.leading, &unused);
}

Matrix pointed_to(Work& work, const char* argument, Matrix pointers, size_t index) {
  void** const pointer = static_cast<void**>(pointers.first) + index;
  work.reads(argument, elements(pointer, 1));
  pointers.first = *pointer;
  return pointers;
}

// QR's reflectors lie below the diagonal.
void read_reflectors(Work& work, const Matrix& a, const Matrix& tau) {
  if (a.rows > 1) use_triangle(work, &Work::reads, "a", CUBLAS_FILL_MODE_LOWER, a.block(1, 0, a.rows - 1, tau.rows));
  work.reads("tau", bytes_of(tau));
}

// For the factorisations that replace one triangle. `body` returns the number for `info`.
void queue_on_triangle(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info,
                       const std::function<int(Work&)>& body) {
  queue_problems(handle, info, 1, [=](Work& work, size_t) {
    use_triangle(work, &Work::updates, "a", fill, a);
    return body(work);
  });
}

}  // namespace

std::shared_ptr<Engine> backend::make_engine() { return nullptr; }

void backend::set_info(cusolverDnHandle_t handle, int* info, int count, int value) {
  queue(handle->stream, [=](Work& work) {
    work.writes("info", elements(info, count));
    std::fill_n(info, count, value);
  });
}

void backend::getrf(cusolverDnHandle_t handle, Matrix a, Pivots pivots, int* info) {
  queue_problems(handle, info, 1, [=](Work& work, size_t) {
    work.updates("a", bytes_of(a));
    if (pivots.first == nullptr) return factor_without_pivots(a);
    work.writes("pivots", bytes_of(pivots, a.diagonal()));
    std::vector<int> numbers(a.diagonal());
    int first_zero = 0;
    call(fortran::getrf, a.type, a.rows, a.columns, a, a.leading, numbers.data(), &first_zero);
    if (pivots.is_wide)
      std::copy(numbers.begin(), numbers.end(), static_cast<int64_t*>(pivots.first));
    else
      std::copy(numbers.begin(), numbers.end(), static_cast<int*>(pivots.first));
    return first_zero;
  });
}

void backend::getrs(cusolverDnHandle_t handle, cublasOperation_t operation, Matrix a, Pivots pivots, Matrix b) {
  queue(handle->stream, [=](Work& work) {
    work.reads("a", bytes_of(a));
    work.updates("b", bytes_of(b));
    const std::vector<int> numbers = read_pivots(work, pivots, a.rows);
    int unused = 0;
    const StandIn x(b);
    call(fortran::getrs, a.type, option(operation), a.rows, b.columns, a, a.leading, numbers.data(), x, x.leading,
         &unused);
  });
}

void backend::potrf(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info) {
  queue_on_triangle(handle, fill, a, info, [=](Work&) { return factor_cholesky(fill, a); });
}

void backend::potrs(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, Matrix b) {
  queue(handle->stream, [=](Work& work) { solve_cholesky(work, fill, a, b); });
}

void backend::potri(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info) {
  queue_on_triangle(handle, fill, a, info, [=](Work&) {
    int first_zero = 0;
    const StandIn factor(a, fill);
    call(fortran::potri, a.type, option(fill), a.rows, factor, factor.leading, &first_zero);
    return first_zero;
  });
}

void backend::potrf_batched(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* info, int count) {
  queue_problems(handle, info, count, [=](Work& work, size_t index) {
    const Matrix one = pointed_to(work, "a", a, index);
    use_triangle(work, &Work::updates, "a", fill, one);
    return factor_cholesky(fill, one);
  });
}

void backend::potrs_batched(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, Matrix b, int count) {
  queue_problems(handle, nullptr, count, [=](Work& work, size_t index) {
    solve_cholesky(work, fill, pointed_to(work, "a", a, index), pointed_to(work, "b", b, index));
    return 0;
  });
}

void backend::sytrf(cusolverDnHandle_t handle, cublasFillMode_t fill, Matrix a, int* pivots, int* info) {
  queue_on_triangle(handle, fill, a, info, [=](Work& work) {
    work.writes("pivots", elements(pivots, a.rows));
    int first_zero = 0;
    with_workspace(a, [&](const Matrix& workspace, int length) {
      call(fortran::sytrf, a.type, option(fill), a.rows, a, a.leading, pivots, workspace, length, &first_zero);
    });
    return first_zero;
  });
}

void backend::geqrf(cusolverDnHandle_t handle, Matrix a, void* tau) {
  queue(handle->stream, [=](Work& work) {
    work.updates("a", bytes_of(a));
    work.writes("tau", bytes_of({a.type, tau, a.diagonal()}));
    with_workspace(a, [&](const Matrix& workspace, int length) {
      int unused = 0;
      call(fortran::geqrf, a.type, a.rows, a.columns, a, a.leading, tau, workspace, length, &unused);
    });
  });
}

void backend::orgqr(cusolverDnHandle_t handle, Matrix a, Matrix tau) {
  queue(handle->stream, [=](Work& work) {
    read_reflectors(work, a, tau);
    work.writes("a", bytes_of(a));
    with_workspace(a, [&](const Matrix& workspace, int length) {
      int unused = 0;
      call(fortran::orgqr, a.type, a.rows, a.columns, tau.rows, a, a.leading, tau, workspace, length, &unused);
    });
  });
}

void backend::ormqr(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t operation, Matrix a, Matrix tau,
                    Matrix c) {
  queue(handle->stream, [=](Work& work) {
    read_reflectors(work, a, tau);
    work.updates("c", bytes_of(c));
    // LAPACK changes the diagonal for a while, and another stream may be reading it.
    const Scratch reflectors = copy_of(a);
    with_workspace(c, [&](const Matrix& workspace, int length) {
      int unused = 0;
      call(fortran::ormqr, a.type, option(side), option(operation), c.rows, c.columns, tau.rows, reflectors,
           reflectors.leading, tau, c, c.leading, workspace, length, &unused);
    });
  });
}

}  // namespace lockstep::detail::cusolver
