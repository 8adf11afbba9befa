// Incomplete LU and Cholesky factorizations without fill-in, in place and on one thread.
#include "pattern.hpp"

namespace lockstep::detail::cusparse::backend {

struct Factors {
  bool is_cholesky = false;
  int zero_pivot = -1;  // The first such row, in the matrix's base.
};

namespace {

// A matrix that is factorized row by row.
template <class T>
class Elimination {
 public:
  Elimination(const Pattern& pattern, T* values)
      : pattern_(pattern),
        columns_(pattern.columns()),
        values_(values),
        diagonal_(pattern.rows(), -1),
        in_row_(diagonal_) {}

  // Calls `finish_row` for each row, and returns the first for which it gives false or that has no diagonal, or -1.
  template <class Finish>
  int64_t run(const Finish& finish_row) {
    int64_t zero_pivot = -1;
    for (int64_t row = 0; row < pattern_.rows(); ++row) {
      for (int64_t entry = pattern_.begin(row); entry < pattern_.begin(row + 1); ++entry)
        in_row_[columns_[entry]] = entry;
      diagonal_[row] = in_row_[row];
      if (!finish_row(row) && zero_pivot < 0) zero_pivot = row;
      for (int64_t entry = pattern_.begin(row); entry < pattern_.begin(row + 1); ++entry) in_row_[columns_[entry]] = -1;
    }
    return zero_pivot;
  }

  bool finish_lu_row(int64_t row, double tolerance, T boost) {
    for_entries_left_of_diagonal(row, [&](T& factor, int64_t above) {
      factor = factor / values_[diagonal_[above]];
      for (int64_t entry = diagonal_[above] + 1; entry < pattern_.begin(above + 1); ++entry) {
        if (const int64_t own = in_row_[columns_[entry]]; own >= 0) values_[own] -= factor * values_[entry];
      }
    });
    if (diagonal_[row] < 0) return false;
    T& pivot = values_[diagonal_[row]];
    if (magnitude(pivot) < tolerance) pivot = boost;
    return !(pivot == T{});
  }

  // It uses and changes only the lower triangle.
  bool finish_cholesky_row(int64_t row) {
    T squares{};
    for_entries_left_of_diagonal(row, [&](T& factor, int64_t above) {
      for (int64_t entry = pattern_.begin(above); entry < diagonal_[above]; ++entry) {
        if (const int64_t own = in_row_[columns_[entry]]; own >= 0) factor -= values_[own] * conjugate(values_[entry]);
      }
      factor = factor / values_[diagonal_[above]];
      squares += factor * conjugate(factor);
    });
    if (diagonal_[row] < 0) return false;
    const double square = widen(values_[diagonal_[row]] - squares).x;
    values_[diagonal_[row]] = narrow<T>({std::sqrt(std::fabs(square)), 0});
    return square > 0;
  }

 private:
  template <class Visit>
  void for_entries_left_of_diagonal(int64_t row, const Visit& visit) {
    for (int64_t entry = pattern_.begin(row); entry < pattern_.begin(row + 1); ++entry) {
      const int64_t column = columns_[entry];
      if (column < row && diagonal_[column] >= 0) visit(values_[entry], column);
    }
  }

  const Pattern& pattern_;
  const CheckedIndices columns_;
  T* values_;
  std::vector<int64_t> diagonal_;  // The entry of each finished row, or -1.
  std::vector<int64_t> in_row_;    // The current row's entry in each column, or -1.
};

}  // namespace

std::shared_ptr<Factors> analyse_factors(const Context& context, const Sparse& a, bool is_cholesky) {
  auto factors = std::make_shared<Factors>(Factors{is_cholesky});
  queue(context.stream, [=](Work& work) {
    const Pattern pattern(work, "indices", a);
    for (int64_t row = a.rows - 1; row >= 0; --row) {
      bool has_diagonal = false;
      for (int64_t entry = pattern.begin(row); entry < pattern.begin(row + 1); ++entry)
        has_diagonal |= pattern.columns()[entry] == row;
      if (!has_diagonal) factors->zero_pivot = row + a.base;
    }
  });
  return factors;
}

void factorize(const Context& context, const std::shared_ptr<Factors>& factors, const Sparse& a, const Boost& boost) {
  queue(context.stream, [=](Work& work) {
    const Pattern pattern(work, "indices", a);
    work.updates("values", pattern.bytes_of_values(a.entries()));
    with_arithmetic(a.type, [&](auto zero) {
      using T = decltype(zero);
      const double tolerance = boost.is_enabled ? read_scalar(work, "tolerance", boost.tolerance).x : -1;
      const T value = boost.is_enabled ? narrow<T>(read_scalar(work, "value", boost.value)) : zero;
      Elimination<T> matrix(pattern, static_cast<T*>(a.values));
      const int64_t zero_pivot = matrix.run([&](int64_t row) {
        return factors->is_cholesky ? matrix.finish_cholesky_row(row) : matrix.finish_lu_row(row, tolerance, value);
      });
      factors->zero_pivot = zero_pivot < 0 ? -1 : zero_pivot + a.base;
    });
  });
}

bool find_zero_pivot(const Context& context, const std::shared_ptr<Factors>& factors, int* position) {
  queue_and_wait(context.stream, [=, is_on_device = context.has_device_scalars](Work& work) {
    if (is_on_device) work.writes("position", elements(position, 1));
    *position = factors->zero_pivot;
  });
  return factors->zero_pivot >= 0;
}

}  // namespace lockstep::detail::cusparse::backend
