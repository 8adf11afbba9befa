// The transpose kernel. A block reads a tile along its rows and writes it along its columns, so that both coalesce.
// A thread turns small squares in its registers, and shared memory puts the squares in their new order.
//
// A Shape gives the `threads` of a block, and the `rows` and `columns` of a tile in elements. If it `goes_down`,
// consecutive blocks' stores join up along the output's rows; otherwise their loads do along the input's.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include <lockstep/backend/primitives.hpp>
#include <lockstep/detail/operands.hpp>
#include <lockstep/detail/pack.hpp>
#include <lockstep/detail/threads.hpp>
#include <lockstep/launch.hpp>

#include "primitives/long_grids.hpp"

namespace lockstep::detail {

template <class Row, unsigned side, unsigned... i>
__device__ __forceinline__ Row column_of(const Row (&square)[side], unsigned column,
                                         std::integer_sequence<unsigned, i...>) {
  return {{square[i].values[column]...}};
}

// Calls visit(row, column, n) for the thread's n-th cell of a grid, wherever that cell is valid.
template <unsigned threads, unsigned rows, unsigned columns, class Visit>
__device__ __forceinline__ void for_own_cells(unsigned valid_rows, unsigned valid_columns, Visit visit) {
  constexpr unsigned across = std::min(threads, columns);
  const unsigned thread = thread_index<threads>();
#pragma unroll
  for (unsigned row = 0; row < rows; row += threads / across) {
    if (row + thread / across >= valid_rows) continue;
#pragma unroll
    for (unsigned column = 0; column < columns; column += across) {
      if (column + thread % across >= valid_columns) continue;
      visit(row + thread / across, column + thread % across,
            row / (threads / across) * (columns / across) + column / across);
    }
  }
}

// `a` and `b` point at the tile, of which `rows` and `columns` exist. If it is `whole`, packs fit everywhere.
template <class Shape, bool whole, class Row, class T>
__device__ __forceinline__ void transpose_tile(Row* tile, const T* a, std::size_t a_stride, T* b, std::size_t b_stride,
                                               unsigned rows, unsigned columns) {
  constexpr unsigned threads = Shape::threads;
  constexpr unsigned side = Row::size;
  constexpr unsigned down = Shape::rows / side;
  constexpr unsigned across = Shape::columns / side;
  if constexpr (whole) rows = Shape::rows, columns = Shape::columns;
  const unsigned valid_down = (rows + side - 1) / side, valid_across = (columns + side - 1) / side;
  // Stores down a column of the tile are spread over a GPU's banks by the exclusive or, and over a CPU's cache sets by
  // the Shape's `padding`.
  const auto at = [&](std::size_t column, std::size_t square_row) -> Row& {
    return tile[column * (down + Shape::padding) + (threads == 1 ? square_row : square_row ^ (column / side % down))];
  };
  const auto turn = [&](std::size_t row, std::size_t column, Row(&square)[side]) {
#pragma unroll
    for (unsigned i = 0; i < side; ++i)
      at(column * side + i, row) = column_of(square, i, std::make_integer_sequence<unsigned, side>{});
  };

  // One thread among many has all its loads under way before it waits for one.
  [[maybe_unused]] Row squares[threads == 1 ? 1 : down * across / threads][side];
  for_own_cells<threads, down, across>(valid_down, valid_across, [&](std::size_t row, std::size_t column, unsigned n) {
    Row square[side];
#pragma unroll
    for (unsigned i = 0; i < side; ++i) {
      const T* const source = a + (row * side + i) * a_stride + column * side;
      const unsigned valid = row * side + i < rows ? count_from(column * side, columns, side) : 0;
      square[i] = whole ? Row::load(source) : Row::load_any(source, valid);
    }
    if constexpr (threads == 1) {
      // The n-th square brings in the n-th part of the output.
      const unsigned first = n * side * side;
      backend::prefetch<side * sizeof(Row)>(b, (first / Shape::rows * b_stride + first % Shape::rows) * sizeof(T));
      turn(row, column, square);
    } else {
#pragma unroll
      for (unsigned i = 0; i < side; ++i) squares[n][i] = square[i];
    }
  });
  if constexpr (threads > 1) {
    for_own_cells<threads, down, across>(
        valid_down, valid_across, [&](unsigned row, unsigned column, unsigned n) { turn(row, column, squares[n]); });
    __syncthreads();
  }

  for_own_cells<threads, Shape::columns, down>(
      columns, valid_down, [&](std::size_t column, std::size_t row, unsigned n) {
        // The same for the input of the next block.
        if (n * sizeof(Row) % 64 == 0) {
          backend::prefetch<64>(a, (n / across * a_stride + n % across * side + Shape::columns) * sizeof(T));
        }
        const Row values = at(column, row);
        T* const destination = b + column * b_stride + row * side;
        whole ? values.store(destination) : values.store_any(destination, count_from(row * side, rows, side));
      });
}

template <class Shape, unsigned side, class T>
__global__ void __launch_bounds__(Shape::threads)
    transpose_kernel(unsigned first_block, MatrixView<const T> a, MatrixView<T> b, unsigned tiles_in_line) {
  using Row = Pack<T, Shape, side>;
  __shared__ Row tile[(Shape::rows / side + Shape::padding) * Shape::columns];
  const unsigned block = first_block + blockIdx.x;
  const std::size_t line = block / tiles_in_line, in_line = block % tiles_in_line;
  const std::size_t row = (Shape::goes_down ? in_line : line) * Shape::rows;
  const std::size_t column = (Shape::goes_down ? line : in_line) * Shape::columns;
  const unsigned rows = count_from(row, a.rows(), Shape::rows);
  const unsigned columns = count_from(column, a.columns(), Shape::columns);
  const T* const source = a.data() + row * a.row_stride() + column;
  T* const destination = b.data() + column * b.row_stride() + row;
  if (rows == Shape::rows && columns == Shape::columns) {
    transpose_tile<Shape, true>(tile, source, a.row_stride(), destination, b.row_stride(), rows, columns);
  } else {
    transpose_tile<Shape, false>(tile, source, a.row_stride(), destination, b.row_stride(), rows, columns);
  }
}

template <class Shape, class T>
void launch_transpose(const Call& call, MatrixView<const T> a, MatrixView<T> b) {
  using Row = Pack<T, Shape>;
  auto kernel = &transpose_kernel<Shape, Row::size, T>;
  if constexpr (Shape::needs_alignment) {
    const bool fits = Row::fits(a.data(), a.row_stride()) && Row::fits(b.data(), b.row_stride());
    if (!fits) kernel = &transpose_kernel<Shape, 1, T>;
  }
  const std::size_t tiles_down = divide_rounding_up(a.rows(), Shape::rows);
  const std::size_t tiles_across = divide_rounding_up(a.columns(), Shape::columns);
  launch_in_parts<Shape>(call, kernel, tiles_down * tiles_across, 0, a, b,
                         static_cast<unsigned>(Shape::goes_down ? tiles_down : tiles_across));
}

}  // namespace lockstep::detail
