// SpMV, SpMM and SDDMM. The order of each sum depends on the matrix alone, never on the threads.
#include "pattern.hpp"

namespace lockstep::detail::cusparse::backend {
namespace {

// With an alpha of zero the inputs do not count, even if they are not numbers.
template <class T>
void scale(Work& work, const Output<T>& output) {
  const Dense c = output.array.is_row_major() ? output.array.transposed() : output.array;
  share_evenly(work, c.columns, c.rows, [&](int64_t first, int64_t end) {
    for (int64_t column = first; column < end; ++column) {
      for (int64_t row = 0; row < c.rows; ++row) output.set(row + column * c.column_step, T{});
    }
  });
}

// The width of the indices is a constant here, and the sums are written in runs, so that a short row costs little.
template <class Index, class T>
void multiply_rows(const Pattern& pattern, const T* values, const T* x, const Output<T> y, int64_t first, int64_t end) {
  CheckedIndices columns = pattern.columns();
  columns.indices.is_wide = sizeof(Index) == 8;
  constexpr int64_t run = 256;
  T sums[run];
  int64_t entry = pattern.begin(first);
  for (int64_t top = first; top < end; top += run) {
    const int64_t height = std::min(run, end - top);
    for (int64_t i = 0; i < height; ++i) {
      const int64_t last = pattern.begin(top + i + 1);
      // Two sums hide the latency of an addition.
      T even{};
      T odd{};
      for (; entry + 1 < last; entry += 2) {
        even += values[entry] * x[columns[entry]];
        odd += values[entry + 1] * x[columns[entry + 1]];
      }
      if (entry < last) even += values[entry] * x[columns[entry]];
      entry = last;
      sums[i] = even + odd;
    }
    for (int64_t i = 0; i < height; ++i) y.set(top + i, sums[i]);
  }
}

// Groups of rows each add into a vector of their own. There are few enough that those vectors cost less than the
// matrix.
template <class T>
void multiply_columns(Work& work, const Pattern& pattern, const T* values, const T* x, const Output<T>& y) {
  const int64_t size = y.array.rows;
  const int64_t nnz = pattern.begin(pattern.rows());
  const int64_t groups = std::clamp<int64_t>(nnz / std::max(2 * size, least_shared_cost), 1, 64);
  const auto sums = scratch<T>(groups * size);
  work.share(groups, [&](int64_t first, int64_t end) {
    const CheckedIndices columns = pattern.columns();
    for (int64_t group = first; group < end; ++group) {
      T* own = &sums[group * size];
      std::fill_n(own, size, T{});
      for (int64_t row = pattern.rows() * group / groups; row < pattern.rows() * (group + 1) / groups; ++row) {
        const T factor = x[row];
        for (int64_t entry = pattern.begin(row), last = pattern.begin(row + 1); entry < last; ++entry)
          own[columns[entry]] += values[entry] * factor;
      }
    }
  });
  share_evenly(work, size, groups, [&](int64_t first, int64_t end) {
    for (int64_t at = first; at < end; ++at) {
      for (int64_t group = 1; group < groups; ++group) sums[at] += sums[group * size + at];
      y.set(at, sums[at]);
    }
  });
}

// A tile of C is summed in the cache, and then written in the order in which C is stored.
template <class T>
void multiply_tiles(const Pattern& pattern, const T* values, const DenseRows<T>& b, const Output<T> output,
                    int64_t first, int64_t end) {
  constexpr int64_t most_rows = 16;
  constexpr int64_t most_columns = 1024 / sizeof(T);
  const Dense& c = output.array;
  T tile[most_rows][most_columns];
  for (int64_t left = 0; left < c.columns; left += most_columns) {
    const int64_t width = std::min(most_columns, c.columns - left);
    for (int64_t top = first; top < end; top += most_rows) {
      const int64_t height = std::min(most_rows, end - top);
      for (int64_t i = 0; i < height; ++i) {
        std::fill_n(tile[i], width, T{});
        for (int64_t entry = pattern.begin(top + i), last = pattern.begin(top + i + 1); entry < last; ++entry) {
          const T factor = values[entry];
          const T* of_b = b[pattern.columns()[entry]] + left;
          for (int64_t j = 0; j < width; ++j) tile[i][j] += factor * of_b[j];
        }
      }
      const int64_t corner = top * c.row_step + left * c.column_step;
      if (c.is_row_major()) {
        for (int64_t i = 0; i < height; ++i) {
          for (int64_t j = 0; j < width; ++j) output.set(corner + i * c.row_step + j, tile[i][j]);
        }
      } else {
        for (int64_t j = 0; j < width; ++j) {
          for (int64_t i = 0; i < height; ++i) output.set(corner + j * c.column_step + i, tile[i][j]);
        }
      }
    }
  }
}

template <class T>
T dot_of(const T* x, const T* y, int64_t count) {
  constexpr int lanes = 64 / sizeof(T);
  T sums[lanes] = {};
  int64_t at = 0;
  for (; at + lanes <= count; at += lanes) {
    for (int lane = 0; lane < lanes; ++lane) sums[lane] += x[at + lane] * y[at + lane];
  }
  T sum{};
  for (; at < count; ++at) sum += x[at] * y[at];
  for (const T part : sums) sum += part;
  return sum;
}

// Queues `body`, which gets the output in the type to compute in, unless alpha turns out to be zero.
template <class Body>
void queue_product(const Context& context, const Scalar& alpha, const Scalar& beta, const char* argument,
                   const Dense& result, Body body) {
  queue(context.stream, [=](Work& work) {
    with_arithmetic(alpha.type, [&](auto zero) {
      const Output<decltype(zero)> output(work, argument, alpha, beta, result);
      return output.alpha == zero ? scale(work, output) : body(work, output);
    });
  });
}

}  // namespace

void multiply_vector(const Context& context, const Scalar& alpha, const Sparse& a, const Dense& x, const Scalar& beta,
                     const Dense& y) {
  queue_product(context, alpha, beta, "y", y, [=](Work& work, const auto& output) {
    using T = decltype(output.alpha);
    const Pattern pattern(work, "a", a);
    const Entries<T> values(work, pattern, a);
    const DenseRows<T> input(work, "x", x);
    if (a.is_transposed) return multiply_columns(work, pattern, values.data(), input[0], output);
    const auto multiply = pattern.columns().indices.is_wide ? multiply_rows<int64_t, T> : multiply_rows<int32_t, T>;
    pattern.share(1,
                  [&](int64_t first, int64_t end) { multiply(pattern, values.data(), input[0], output, first, end); });
  });
}

void multiply_matrix(const Context& context, const Scalar& alpha, const Sparse& a, const Dense& b, const Scalar& beta,
                     const Dense& c) {
  queue_product(context, alpha, beta, "c", c, [=](Work& work, const auto& output) {
    using T = decltype(output.alpha);
    const Pattern pattern(work, "a", a, as_applied(a));
    const Entries<T> values(work, pattern, a);
    const DenseRows<T> input(work, "b", b);
    pattern.share(c.columns, [&](int64_t first, int64_t end) {
      multiply_tiles(pattern, values.data(), input, output, first, end);
    });
  });
}

void sample_product(const Context& context, const Scalar& alpha, const Dense& a, const Dense& b, const Scalar& beta,
                    const Sparse& c) {
  queue_product(context, alpha, beta, "c", c.entries(), [=](Work& work, const auto& output) {
    using T = decltype(output.alpha);
    const Pattern pattern(work, "c", c);
    const DenseRows<T> rows(work, "a", a);
    const DenseRows<T> columns(work, "b", b.transposed());
    pattern.share(a.columns, [&](int64_t first, int64_t end) {
      for (int64_t row = first; row < end; ++row) {
        for (int64_t entry = pattern.begin(row); entry < pattern.begin(row + 1); ++entry)
          output.set(entry, dot_of(rows[row], columns[pattern.columns()[entry]], a.columns));
      }
    });
  });
}

}  // namespace lockstep::detail::cusparse::backend
