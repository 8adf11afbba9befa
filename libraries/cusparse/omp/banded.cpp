// Tridiagonal and pentadiagonal systems, by Gaussian elimination. The threads share the systems.
#include <array>
#include <vector>

#include "numbers.hpp"

namespace lockstep::detail::cusparse::backend {
namespace {

// The LU factors of a matrix with `reach` diagonals on each side of the main one.
template <class T, int reach>
class BandFactors {
 public:
  explicit BandFactors(const Banded& systems) : systems_(systems), steps_(systems.size) {}

  // The elements of each diagonal begin at `first`, and lie `step` apart.
  void factorize(int64_t first, int64_t step) {
    const int64_t size = systems_.size;
    // A row of the matrix from column `left` on. Elements that lie outside the matrix are not read.
    const auto row_from = [&](int64_t row, int64_t left) {
      Row result{};
      for (int64_t column = left; row < size && column <= std::min(row + reach, size - 1); ++column)
        result[column - left] = static_cast<const T*>(systems_.diagonals[column - row + reach])[first + row * step];
      return result;
    };
    // The rows that have an element in the column that is being eliminated.
    std::array<Row, reach + 1> window;
    for (int i = 0; i < reach; ++i) window[i] = row_from(i, 0);
    for (int64_t column = 0; column < size; ++column) {
      window[reach] = row_from(column + reach, column);
      Step& done = steps_[column];
      done.exchange = 0;
      for (int i = 1; systems_.pivots && i <= reach && column + i < size; ++i) {
        if (magnitude(window[i][0]) > magnitude(window[done.exchange][0])) done.exchange = i;
      }
      std::swap(window[0], window[done.exchange]);
      done.upper = window[0];
      for (int i = 0; i < reach; ++i) {
        done.lower[i] = window[i + 1][0] / done.upper[0];
        for (int j = 0; j < 2 * reach; ++j) window[i][j] = window[i + 1][j + 1] - done.lower[i] * done.upper[j + 1];
        window[i][2 * reach] = T{};
      }
    }
  }

  void solve(T* x, int64_t step) const {
    const int64_t size = systems_.size;
    for (int64_t row = 0; row < size; ++row) {
      const Step& done = steps_[row];
      std::swap(x[row * step], x[(row + done.exchange) * step]);
      for (int i = 1; i <= reach && row + i < size; ++i) x[(row + i) * step] -= done.lower[i - 1] * x[row * step];
    }
    for (int64_t row = size - 1; row >= 0; --row) {
      const Row& upper = steps_[row].upper;
      T sum = x[row * step];
      for (int j = 2 * reach; j > 0; --j) {
        if (row + j < size) sum -= upper[j] * x[(row + j) * step];
      }
      x[row * step] = sum / upper[0];
    }
  }

 private:
  // Exchanges of rows widen the upper factor.
  using Row = std::array<T, 2 * reach + 1>;

  struct Step {
    Row upper;
    std::array<T, reach> lower;
    int exchange;  // How far below the pivot's row was.
  };

  const Banded& systems_;
  std::vector<Step> steps_;
};

template <class T, int reach>
void solve_all(Work& work, const Banded& systems) {
  const bool has_one_matrix = systems.layout == Banded::Layout::one_matrix;
  const int64_t step = systems.layout == Banded::Layout::interleaved ? systems.count : 1;
  share_evenly(work, systems.count, int64_t{16} * systems.size, [&](int64_t first, int64_t end) {
    BandFactors<T, reach> factors(systems);
    for (int64_t system = first; system < end; ++system) {
      if (system == first || !has_one_matrix) factors.factorize(has_one_matrix ? 0 : system * systems.stride, step);
      factors.solve(static_cast<T*>(systems.x) + system * systems.stride, step);
    }
  });
}

// The elements from `first` to `end` of that array, in `count` systems.
Rows bytes_in(const Banded& systems, const void* array, int64_t first, int64_t end, size_t count) {
  const size_t size = size_of(systems.type);
  const size_t step = systems.layout == Banded::Layout::interleaved ? count * size : size;
  const void* start = array == nullptr ? nullptr : advance(array, first, step);
  const size_t bytes = std::max<int64_t>(end - first, 0) * step;
  if (systems.layout == Banded::Layout::interleaved) return {start, bytes};
  return {start, bytes, count, systems.stride * size};
}

}  // namespace

void solve_banded(const Context& context, const Banded& systems) {
  queue(context.stream, [=](Work& work) {
    const char* const names[] = {"ds", "dl", "d", "du", "dw"};
    const int reach = systems.diagonal_count / 2;
    const bool has_one_matrix = systems.layout == Banded::Layout::one_matrix;
    for (int above = -reach; above <= reach; ++above) {
      work.reads(names[2 + above], bytes_in(systems, systems.diagonals[reach + above], std::max(-above, 0),
                                            systems.size - std::max(above, 0), has_one_matrix ? 1 : systems.count));
    }
    work.updates(has_one_matrix ? "b" : "x", bytes_in(systems, systems.x, 0, systems.size, systems.count));
    with_arithmetic(systems.type, [&](auto zero) {
      using T = decltype(zero);
      return reach == 1 ? solve_all<T, 1>(work, systems) : solve_all<T, 2>(work, systems);
    });
  });
}

}  // namespace lockstep::detail::cusparse::backend
