// SpSV and SpSM. The analysis copies the triangle, so a solve reads nothing that has not been checked.
#include <array>

#include "pattern.hpp"

namespace lockstep::detail::cusparse::backend {

struct Triangle {
  Sparse given;
  bool is_lower;  // After the transposition, as is everything below.
  bool is_unit;

  // The entries off the diagonal, and where each lies in the program's values.
  std::vector<int64_t> offsets;
  std::vector<int64_t> columns;
  std::vector<int64_t> positions;
  std::vector<int64_t> diagonal_positions;  // Negative where the diagonal counts as 1.
  std::vector<char> values;
  std::vector<char> diagonal;

  // The rows of a level need only those of earlier levels. There are none if they are too small to share.
  std::vector<int64_t> level_offsets;
  std::vector<int64_t> rows_by_level;

  int64_t row_at(int64_t step) const { return is_lower ? step : given.rows - 1 - step; }
};

namespace {

void find_levels(Triangle& triangle) {
  const int64_t rows = triangle.given.rows;
  std::vector<int64_t> levels(rows);
  std::vector<int64_t> offsets(1);
  for (int64_t step = 0; step < rows; ++step) {
    const int64_t row = triangle.row_at(step);
    for (int64_t entry = triangle.offsets[row]; entry < triangle.offsets[row + 1]; ++entry)
      levels[row] = std::max(levels[row], levels[triangle.columns[entry]] + 1);
    offsets.resize(std::max<size_t>(offsets.size(), levels[row] + 2));
    ++offsets[levels[row] + 1];
  }
  if ((triangle.columns.size() + rows) / offsets.size() < 4 * least_shared_cost) return;
  accumulate(offsets);
  triangle.level_offsets = offsets;
  triangle.rows_by_level.resize(rows);
  for (int64_t row = 0; row < rows; ++row) triangle.rows_by_level[offsets[levels[row]]++] = row;
}

// `from` has a value for each entry of the matrix, or for each row.
void take_values(Triangle& triangle, void* from, bool is_diagonal) {
  Dense source = triangle.given.entries();
  source.first = from;
  with_arithmetic(source.type, [&](auto zero) {
    using T = decltype(zero);
    triangle.values.resize(triangle.positions.size() * sizeof(T));
    triangle.diagonal.resize(triangle.given.rows * sizeof(T));
    T* values = reinterpret_cast<T*>(triangle.values.data());
    T* diagonal = reinterpret_cast<T*>(triangle.diagonal.data());
    for (int64_t row = 0; row < triangle.given.rows; ++row) {
      const int64_t position = triangle.diagonal_positions[row];
      diagonal[row] = position < 0 ? narrow<T>({1, 0}) : load<T>(source, is_diagonal ? row : position);
    }
    if (is_diagonal) return;
    for (const int64_t position : triangle.positions) *values++ = load<T>(source, position);
  });
}

// `x` holds `width` right-hand sides, row by row, and the solutions in the rows that this one needs.
template <int width, class T>
void solve_row(const Triangle& triangle, int64_t row, T* x) {
  const T* values = reinterpret_cast<const T*>(triangle.values.data());
  std::array<T, width> sums;
  std::copy_n(x + row * width, width, sums.begin());
  for (int64_t entry = triangle.offsets[row]; entry < triangle.offsets[row + 1]; ++entry) {
    const T* known = x + triangle.columns[entry] * width;
    for (int j = 0; j < width; ++j) sums[j] -= values[entry] * known[j];
  }
  const T pivot = reinterpret_cast<const T*>(triangle.diagonal.data())[row];
  for (int j = 0; j < width; ++j) x[row * width + j] = triangle.is_unit ? sums[j] : sums[j] / pivot;
}

template <class T>
void solve_vector(Work& work, const Triangle& triangle, T alpha, const Dense& b, T* x) {
  share_evenly(work, b.rows, 1, [&](int64_t first, int64_t end) {
    for (int64_t row = first; row < end; ++row) x[row] = alpha * static_cast<const T*>(b.first)[row * b.row_step];
  });
  if (triangle.level_offsets.empty()) {
    for (int64_t step = 0; step < b.rows; ++step) solve_row<1>(triangle, triangle.row_at(step), x);
  }
  for (size_t level = 1; level < triangle.level_offsets.size(); ++level) {
    const int64_t begin = triangle.level_offsets[level - 1];
    const int64_t cost = 1 + triangle.columns.size() / b.rows;
    share_evenly(work, triangle.level_offsets[level] - begin, cost, [&](int64_t first, int64_t end) {
      for (int64_t at = first; at < end; ++at) solve_row<1>(triangle, triangle.rows_by_level[begin + at], x);
    });
  }
}

// The threads share strips of right-hand sides.
template <class T>
void solve_strips(Work& work, const Triangle& triangle, T alpha, const Dense& b, const Dense& c) {
  constexpr int width = 32 / sizeof(T);
  const int64_t cost = width * (triangle.columns.size() + c.rows);
  share_evenly(work, (c.columns + width - 1) / width, cost, [&](int64_t first, int64_t end) {
    const auto x = scratch<T>(c.rows * width);
    for (int64_t left = first * width; left < end * width; left += width) {
      const int64_t used = std::min<int64_t>(width, c.columns - left);
      for (int64_t step = 0; step < c.rows; ++step) {
        const int64_t row = triangle.row_at(step);
        const T* from = static_cast<const T*>(b.first) + row * b.row_step + left * b.column_step;
        T* to = static_cast<T*>(c.first) + row * c.row_step + left * c.column_step;
        for (int j = 0; j < width; ++j) x[row * width + j] = j < used ? alpha * from[j * b.column_step] : T{};
        solve_row<width>(triangle, row, x.get());
        for (int j = 0; j < used; ++j) to[j * c.column_step] = x[row * width + j];
      }
    }
  });
}

// Copies `b` column by column into `room`, and returns the copy.
template <class T>
Dense packed_copy(const Dense& b, T* room) {
  for (int64_t column = 0; column < b.columns; ++column) {
    const T* from = static_cast<const T*>(b.first) + column * b.column_step;
    for (int64_t row = 0; row < b.rows; ++row) room[column * b.rows + row] = from[row * b.row_step];
  }
  return {room, b.type, b.rows, b.columns};
}

// Names the values of the triangle, since the program need not have set the others.
void name_values(Work& work, const char* argument, const Triangle& triangle, void* first) {
  const size_t size = size_of(triangle.given.type);
  if (!work.is_checked() || first == nullptr) return work.reads(argument, {first, triangle.given.nnz * size});
  for (const auto* positions : {&triangle.positions, &triangle.diagonal_positions}) {
    for (const int64_t position : *positions) {
      if (position >= 0) work.reads(argument, {advance(first, position, size), size});
    }
  }
}

}  // namespace

std::shared_ptr<Triangle> analyse_triangle(const Context& context, const Sparse& a, bool is_lower, bool is_unit,
                                           int64_t) {
  auto result = std::make_shared<Triangle>();
  queue_and_wait(context.stream, [=](Work& work) {
    Triangle& triangle = *result;
    triangle.given = a;
    triangle.is_lower = is_lower != a.is_transposed;
    triangle.is_unit = is_unit;
    triangle.offsets.assign(a.rows + 1, 0);
    triangle.diagonal_positions.assign(a.rows, -1);
    const Pattern pattern(work, "a", a, as_applied(a));
    for (int64_t row = 0; row < a.rows; ++row) {
      for (int64_t entry = pattern.begin(row); entry < pattern.begin(row + 1); ++entry) {
        const int64_t column = pattern.columns()[entry];
        if (column == row && !is_unit) triangle.diagonal_positions[row] = pattern.position(entry);
        if (column == row || (column < row) != triangle.is_lower) continue;
        triangle.columns.push_back(column);
        triangle.positions.push_back(pattern.position(entry));
      }
      triangle.offsets[row + 1] = triangle.columns.size();
    }
    name_values(work, "a", triangle, a.values);
    take_values(triangle, a.values, false);
    if (work.threads() > 1) find_levels(triangle);
  });
  return result;
}

void update_triangle(const Context& context, const std::shared_ptr<Triangle>& triangle, void* values,
                     bool is_diagonal) {
  queue(context.stream, [=](Work& work) {
    if (is_diagonal) {
      work.reads("values", bytes_of({values, triangle->given.type, triangle->given.rows}));
    } else {
      name_values(work, "values", *triangle, values);
    }
    take_values(*triangle, values, is_diagonal);
  });
}

void solve_triangle(const Context& context, const Scalar& alpha, const std::shared_ptr<Triangle>& triangle,
                    const Dense& b, const Dense& c) {
  queue(context.stream, [=](Work& work) {
    const bool is_vector = c.columns == 1 && c.row_step == 1;
    work.reads(is_vector ? "x" : "b", bytes_of(b));
    work.writes(is_vector ? "y" : "c", bytes_of(c));
    with_arithmetic(c.type, [&](auto zero) {
      using T = decltype(zero);
      const T factor = narrow<T>(read_scalar(work, "alpha", alpha));
      // If B and C lie differently in one array, a solution would replace a right-hand side that is still needed.
      const bool needs_copy = b.first == c.first && (b.row_step != c.row_step || b.column_step != c.column_step);
      const auto room = needs_copy ? scratch<T>(b.rows * b.columns) : nullptr;
      const Dense sides = needs_copy ? packed_copy(b, room.get()) : b;
      if (is_vector) return solve_vector(work, *triangle, factor, sides, static_cast<T*>(c.first));
      solve_strips(work, *triangle, factor, sides, c);
    });
  });
}

}  // namespace lockstep::detail::cusparse::backend
