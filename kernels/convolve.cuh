// The convolution kernel. A block copies a tile and its surroundings to shared memory, with zeros beyond the edges. A
// thread then keeps the sums of a few packs in registers while it goes through the taps. An array is one long row.
//
// A Shape gives the `threads` of a block, how many of them stand `across` a row, the `packs` that each has in a row and
// its `rows`, and the `tiles` that a block takes in turn. Unless it `stages_input`, a tile away from the edges is read
// where it lies. Its `cost` is that of a cell, in percent of the best shape's.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>

#include <lockstep/backend/primitives.hpp>
#include <lockstep/detail/operands.hpp>
#include <lockstep/detail/pack.hpp>
#include <lockstep/detail/threads.hpp>
#include <lockstep/launch.hpp>

#include "primitives/arithmetic.hpp"
#include "primitives/long_grids.hpp"

namespace lockstep::detail {

// The furthest that a tap reaches.
inline constexpr int convolution_halo = 4;
inline constexpr unsigned convolution_most_taps = 2 * convolution_halo + 1;

template <class T, class Shape>
struct ConvolutionTile {
  using Piece = Pack<T, Shape>;
  static constexpr unsigned spacing = Shape::across * Piece::size;  // Between a thread's packs.
  static constexpr unsigned columns = spacing * Shape::packs;
  static constexpr unsigned rows = Shape::threads / Shape::across * Shape::rows;
  static constexpr unsigned pitch = columns + 2 * convolution_halo;
};

// A pack of a row, seen from up to `reach` columns to either side.
template <class T, class Shape, int reach, bool = Shape::needs_alignment>
struct Window {
  using Piece = Pack<T, Shape>;
  const T* center;

  __device__ __forceinline__ void move_to(const T* address) { center = address; }
  __device__ __forceinline__ Piece shifted(int offset) const { return Piece::load(center + offset); }
};

// Where a shifted pack cannot be loaded, the aligned ones around it are, once.
template <class T, class Shape, int reach>
struct Window<T, Shape, reach, true> {
  using Piece = Pack<T, Shape>;
  static constexpr int width = Piece::size;
  static constexpr int sides = (reach + width - 1) / width;
  Piece pieces[2 * sides + 1];

  __device__ __forceinline__ void move_to(const T* address) {
#pragma unroll
    for (int p = 0; p <= 2 * sides; ++p) pieces[p] = Piece::load(address + (p - sides) * width);
  }

  __device__ __forceinline__ Piece shifted(int offset) const {
    Piece piece;
#pragma unroll
    for (int i = 0; i < width; ++i) {
      const int place = sides * width + offset + i;
      piece.values[i] = pieces[place / width].values[place % width];
    }
    return piece;
  }
};

// Copies `rows` rows from (top, left) on. Either may lie before the matrix, as a number that has wrapped round.
template <class Shape, class T>
__device__ __forceinline__ void stage_with_zeros(T* staged, MatrixView<const T> x, std::size_t top, std::size_t left,
                                                 unsigned rows) {
  using Tile = ConvolutionTile<T, Shape>;
  using Piece = Pack<T, Shape, std::min<unsigned>(Tile::Piece::size, convolution_halo)>;
  // The part of the tile that lies in the matrix.
  const unsigned first_row = top < x.rows() ? 0 : static_cast<unsigned>(-top);
  const unsigned first_column = left < x.columns() ? 0 : convolution_halo;
  const unsigned valid_rows = count_from(top + first_row, x.rows(), rows - first_row);
  const unsigned valid_columns = count_from(left + first_column, x.columns(), Tile::pitch - first_column);
  const T* const corner = x.data() + (top + first_row) * x.row_stride() + (left + first_column);
  const unsigned thread = thread_index<Shape::threads>();

  if (Piece::fits(corner, x.rows() == 1 ? 0 : x.row_stride()) && valid_columns % Piece::size == 0) {
    constexpr unsigned across = Tile::pitch / Piece::size;
    for (unsigned cell = thread; cell < rows * across; cell += Shape::threads) {
      const unsigned row = cell / across - first_row;
      const unsigned column = cell % across * Piece::size - first_column;
      backend::copy_async_or_zero(reinterpret_cast<Piece*>(staged) + cell,
                                  reinterpret_cast<const Piece*>(corner + row * x.row_stride() + column),
                                  row < valid_rows && column < valid_columns);
    }
  } else {
    // A team goes along a row, or all threads do if there is only one.
    constexpr unsigned across = Tile::rows == 1 ? Shape::threads : team_size<Shape::threads>;
    for (unsigned r = thread / across; r < rows; r += Shape::threads / across) {
      const unsigned valid = r - first_row < valid_rows ? valid_columns : 0;
      const unsigned own = thread % across;
      const T* const from = corner + (r - first_row) * x.row_stride() + own - first_column;
      T* const to = staged + r * Tile::pitch + own;
#pragma unroll
      for (unsigned c = 0; c < Tile::pitch; c += across) {
        if (c + own < Tile::pitch) backend::copy_async_or_zero(to + c, from + c, c + own - first_column < valid);
      }
    }
  }
}

// Applies the rows of taps from `tap_row` on. `source` is where that row meets the thread's first cell, and `weights`
// has the taps by their offsets.
template <class Shape, int tap_row, int most_rows, int reach, class T, class Sums>
__device__ __forceinline__ void apply_taps(Sums& sums, Window<T, Shape, reach> (&windows)[Shape::rows][Shape::packs],
                                           const T* source, std::size_t stride, const T* weights, int tap_rows,
                                           int tap_columns) {
  // Each row of taps looks one row further up, so all windows but one are at hand.
#pragma unroll
  for (unsigned r = Shape::rows; r-- > 0;) {
#pragma unroll
    for (unsigned p = 0; p < Shape::packs; ++p) {
      if (tap_row > 0 && r > 0) {
        windows[r][p] = windows[r - 1][p];
      } else {
        windows[r][p].move_to(source + r * stride + p * ConvolutionTile<T, Shape>::spacing);
      }
    }
  }

  // A window in registers can only be shifted by a constant.
  const int first = (tap_columns - 1) / 2, last = -(tap_columns / 2);
  const int from = Shape::needs_alignment ? reach : first, to = Shape::needs_alignment ? -reach : last;
#pragma unroll
  for (int offset = from; offset >= to; --offset) {
    if (offset > first || offset < last) continue;
    const T weight = weights[convolution_halo + offset];
#pragma unroll
    for (unsigned i = 0; i < Shape::rows * Shape::packs; ++i) {
      multiply_add_to(sums[i], weight, windows[i / Shape::packs][i % Shape::packs].shifted(offset));
    }
  }

  if constexpr (tap_row + 1 < most_rows) {
    if (tap_row + 1 == tap_rows) return;
    apply_taps<Shape, tap_row + 1, most_rows>(sums, windows, source - stride, stride, weights + convolution_most_taps,
                                              tap_rows, tap_columns);
  }
}

// The taps reach at most `row_reach` rows and `reach` columns.
template <class Shape, int row_reach, int reach, class T>
__global__ void __launch_bounds__(Shape::threads)
    convolve_kernel(unsigned first_block, MatrixView<const T> x, MatrixView<const T> taps, MatrixView<T> y,
                    unsigned blocks_across) {
  using Tile = ConvolutionTile<T, Shape>;
  using Piece = typename Tile::Piece;
  __shared__ RawArray<T, (Tile::rows + 2 * row_reach) * Tile::pitch, 64> staged;
  __shared__ T weights[(2 * row_reach + 1) * convolution_most_taps];
  const unsigned thread = thread_index<Shape::threads>();
  const int tap_rows = static_cast<int>(taps.rows());
  const int tap_columns = static_cast<int>(taps.columns());

  for (int i = thread; i < tap_rows * static_cast<int>(convolution_most_taps); i += Shape::threads) {
    const int j = (tap_columns - 1) / 2 + convolution_halo - i % static_cast<int>(convolution_most_taps);
    if (j < 0 || j >= tap_columns) continue;
    backend::copy_async(weights + i, taps.data() + i / convolution_most_taps * taps.row_stride() + j);
  }

  const unsigned block = first_block + blockIdx.x;
  const std::size_t row = std::size_t{block / blocks_across} * Tile::rows;
  const std::size_t top = row - tap_rows / 2;
  const unsigned input_rows = Tile::rows + tap_rows - 1;
  const unsigned own_row = thread / Shape::across * Shape::rows;
  const unsigned own_column = thread % Shape::across * Piece::size;
  std::size_t column = std::size_t{block % blocks_across} * Shape::tiles * Tile::columns;
  for (unsigned tile = 0; tile < Shape::tiles && column < x.columns(); ++tile, column += Tile::columns) {
    const std::size_t left = column - convolution_halo;
    const bool is_inside = count_from(top, x.rows(), input_rows) == input_rows &&
                           count_from(left, x.columns(), Tile::pitch) == Tile::pitch;
    const bool stages = Shape::stages_input || !is_inside;
    if (tile > 0) synchronize_block<Shape::threads>();
    if (stages) stage_with_zeros<Shape>(staged.data(), x, top, left, input_rows);
    backend::commit_copies();
    backend::wait_for_copies<0>();
    synchronize_block<Shape::threads>();

    const T* const source = stages ? staged.data() : x.data() + top * x.row_stride() + left;
    const std::size_t stride = stages ? Tile::pitch : x.row_stride();
    Piece sums[Shape::rows * Shape::packs] = {};
    Window<T, Shape, reach> windows[Shape::rows][Shape::packs];
    const T* const bottom = source + (own_row + tap_rows - 1) * stride + convolution_halo + own_column;
    // Only windows in registers are worth handing on from row to row.
    constexpr int rows_at_once = Shape::needs_alignment ? 2 * row_reach + 1 : 1;
    for (int r = 0; r < (Shape::needs_alignment ? 1 : tap_rows); ++r) {
      apply_taps<Shape, 0, rows_at_once>(sums, windows, bottom - r * stride, stride,
                                         weights + r * convolution_most_taps, tap_rows, tap_columns);
    }

    T* const first = y.data() + (row + own_row) * y.row_stride() + column + own_column;
    const bool is_whole = row + Tile::rows <= y.rows() && column + Tile::columns <= y.columns() &&
                          Piece::fits(first, Tile::rows == 1 ? 0 : y.row_stride());
    const auto place = [&](unsigned i) {
      return first + i / Shape::packs * y.row_stride() + i % Shape::packs * Tile::spacing;
    };
    if (is_whole) {
#pragma unroll
      for (unsigned i = 0; i < Shape::rows * Shape::packs; ++i) with_canonical_nan(sums[i]).store(place(i));
    } else {
#pragma unroll
      for (unsigned i = 0; i < Shape::rows * Shape::packs; ++i) {
        if (row + own_row + i / Shape::packs >= y.rows()) continue;
        const std::size_t own = column + own_column + i % Shape::packs * Tile::spacing;
        with_canonical_nan(sums[i]).store_any(place(i), count_from(own, y.columns(), Piece::size));
      }
    }
  }
}

// The cells that a Shape's tiles would cover.
template <class Shape, class T>
std::size_t convolution_cover(MatrixView<T> y) {
  using Tile = ConvolutionTile<T, Shape>;
  return divide_rounding_up(y.rows(), Tile::rows) * Tile::rows * divide_rounding_up(y.columns(), Tile::columns) *
         Tile::columns;
}

template <class Shape, int row_reach, int reach, class T>
void launch_convolve(const Call& call, MatrixView<const T> x, MatrixView<const T> taps, MatrixView<T> y) {
  using Tile = ConvolutionTile<T, Shape>;
  const std::size_t across = divide_rounding_up(y.columns(), Shape::tiles * Tile::columns);
  launch_in_parts<Shape>(call, &convolve_kernel<Shape, row_reach, reach, T>,
                         across * divide_rounding_up(y.rows(), Tile::rows), 0, x, taps, y,
                         static_cast<unsigned>(across));
}

}  // namespace lockstep::detail
