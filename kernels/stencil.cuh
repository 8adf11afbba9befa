// The stencil kernel. A thread has a pack of columns and marches through a few layers, so that each value that it loads
// serves three of them; the neighbours within a layer come from the cache. A volume's layers are its planes, and a
// matrix is a volume whose layers have one row.
//
// A Shape gives the `threads` of a block and the most that stand `across` a row; and what a thread takes: `layers` at
// once, and `packs` along a row and `rows` in turn.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include <lockstep/detail/operands.hpp>
#include <lockstep/detail/pack.hpp>
#include <lockstep/detail/threads.hpp>
#include <lockstep/filters.hpp>
#include <lockstep/launch.hpp>

#include "primitives/arithmetic.hpp"
#include "primitives/long_grids.hpp"

namespace lockstep::detail {

// How a block's threads and a grid's blocks are laid over the columns, rows and layers.
struct StencilGrid {
  unsigned across, down, deep;
  unsigned blocks_across, blocks_down;
};

// What is known of a pack: nothing; that it is whole and fits; or also that a shifted pack fits on both its sides.
enum class PackFit { any, whole, inner };

// One row of a thread's layers. Addresses beyond an edge are replaced by the nearest inside, whose values only reach
// cells that are copied; so no load waits behind a branch.
template <class Shape, bool has_rows, class T>
class StencilRow {
 public:
  using Piece = Pack<T, Shape>;

  __device__ __forceinline__ StencilRow(VolumeView<const T> x, VolumeView<T> y, std::size_t layer, std::size_t row)
      : x_layer_(x.rows() * x.row_stride()),
        y_layer_(y.rows() * y.row_stride()),
        x_(x.data() + layer * x_layer_ + row * x.row_stride()),
        y_(y.data() + layer * y_layer_ + row * y.row_stride()),
        up_(row > 0 ? x.row_stride() : 0),
        down_(row + 1 < x.rows() ? x.row_stride() : 0),
        layers_(count_from(layer, x.planes(), Shape::layers + 1)),
        is_first_layer_(layer == 0) {}

  // `valid` cells of the pack exist, and one more unless it ends the row.
  template <PackFit fit>
  __device__ __forceinline__ void apply(const SevenPoint<T>& weights, std::size_t column, unsigned valid,
                                        bool ends_row) const {
    constexpr bool whole = fit != PackFit::any;
    const auto load = [&](const T* source) { return whole ? Piece::load(source) : Piece::load_first(source, valid); };
    const T* sources[Shape::layers + 2];
    Piece centers[Shape::layers + 2];
    sources[0] = x_ + column - (is_first_layer_ ? 0 : x_layer_);
    sources[1] = x_ + column;
#pragma unroll
    for (unsigned l = 1; l <= Shape::layers; ++l) sources[l + 1] = sources[l] + (l < layers_ ? x_layer_ : 0);
#pragma unroll
    for (unsigned l = 0; l < Shape::layers + 2; ++l) centers[l] = load(sources[l]);

    Piece results[Shape::layers];
#pragma unroll
    for (unsigned l = 0; l < Shape::layers; ++l) {
      const T* const source = sources[l + 1];
      const Piece& center = centers[l + 1];
      Piece left{}, right{};
      if constexpr (fit == PackFit::inner) {
        left = load(source - 1);
        right = load(source + 1);
      } else {
        const T before = source[column > 0 ? -1 : 0];
        const T after = source[ends_row ? 0 : Piece::size];
#pragma unroll
        for (unsigned i = 0; i < Piece::size; ++i) {
          left.values[i] = i > 0 ? center.values[i - 1] : before;
          right.values[i] = i + 1 < Piece::size ? center.values[i + 1] : after;
        }
      }
      // Adding -0 changes no product.
      Piece sum = Piece::all(-T{0});
      multiply_add_to(sum, weights.center, center);
      multiply_add_to(sum, weights.left, left);
      multiply_add_to(sum, weights.right, right);
      if constexpr (has_rows) {
        multiply_add_to(sum, weights.up, load(source - up_));
        multiply_add_to(sum, weights.down, load(source + down_));
      }
      multiply_add_to(sum, weights.front, centers[l]);
      multiply_add_to(sum, weights.back, centers[l + 2]);

      const bool is_copied = (l == 0 && is_first_layer_) || l + 1 >= layers_ || (has_rows && (up_ == 0 || down_ == 0));
      results[l] = is_copied ? center : with_canonical_nan(sum);
      if constexpr (fit != PackFit::inner) {
#pragma unroll
        for (unsigned i = 0; i < Piece::size; ++i) {
          const bool is_end = (i == 0 && column == 0) || (i + 1 == valid && ends_row);
          results[l].values[i] = is_end ? center.values[i] : results[l].values[i];
        }
      }
    }

#pragma unroll
    for (unsigned l = 0; l < Shape::layers; ++l) {
      if (l >= layers_) continue;
      if constexpr (whole) {
        results[l].store(y_ + l * y_layer_ + column);
      } else {
        results[l].store_any(y_ + l * y_layer_ + column, valid);
      }
    }
  }

 private:
  std::size_t x_layer_, y_layer_;
  const T* x_;
  T* y_;
  std::size_t up_, down_;
  unsigned layers_;  // That exist, of the thread's own and the next.
  bool is_first_layer_;
};

// Without rows, `front` and `back` weigh the layers, and `up` and `down` are not used.
template <class Shape, bool has_rows, class T>
__global__ void __launch_bounds__(Shape::threads)
    stencil_kernel(unsigned first_block, VolumeView<const T> x, SevenPoint<T> weights, VolumeView<T> y,
                   StencilGrid grid, bool packs_fit) {
  constexpr unsigned width = pack_size<Shape, T>;
  const unsigned thread = thread_index<Shape::threads>();
  const unsigned block = first_block + blockIdx.x;
  const unsigned block_row = block / grid.blocks_across;
  const std::size_t across = std::size_t{block % grid.blocks_across} * grid.across + (thread & (grid.across - 1));
  const std::size_t down =
      std::size_t{block_row % grid.blocks_down} * grid.down + (thread / grid.across & (grid.down - 1));
  const std::size_t deep = std::size_t{block_row / grid.blocks_down} * grid.deep + thread / (grid.across * grid.down);
  const std::size_t layer = deep * Shape::layers;
  if (layer >= x.planes()) return;

  std::size_t row = down * Shape::rows;
  for (unsigned r = 0; r < Shape::rows && row < x.rows(); ++r, ++row) {
    const StencilRow<Shape, has_rows, T> cells(x, y, layer, row);
    std::size_t column = across * Shape::packs * width;
    for (unsigned p = 0; p < Shape::packs && column < x.columns(); ++p, column += width) {
      const std::size_t rest = x.columns() - column;
      if (!Shape::needs_alignment && column > 0 && rest > width) {
        cells.template apply<PackFit::inner>(weights, column, width, false);
      } else if (packs_fit && rest >= width) {
        cells.template apply<PackFit::whole>(weights, column, width, rest == width);
      } else {
        cells.template apply<PackFit::any>(weights, column, count_from(0, rest, width), rest <= width);
      }
    }
  }
}

template <class Shape, bool has_rows, class T>
void launch_stencil(const Call& call, VolumeView<const T> x, const SevenPoint<T>& weights, VolumeView<T> y) {
  using Piece = Pack<T, Shape>;
  const std::size_t across = divide_rounding_up(x.columns(), Shape::packs * Piece::size);
  const std::size_t down = divide_rounding_up(x.rows(), Shape::rows);
  const std::size_t deep = divide_rounding_up(x.planes(), Shape::layers);
  // Threads that one direction has no work for go to the others.
  StencilGrid grid{};
  grid.across = power_of_two_for(across, Shape::across);
  grid.down = power_of_two_for(down, Shape::threads / grid.across);
  grid.deep = power_of_two_for(deep, Shape::threads / (grid.across * grid.down));
  grid.across = Shape::threads / (grid.down * grid.deep);
  const std::size_t blocks_across = divide_rounding_up(across, grid.across);
  const std::size_t blocks_down = divide_rounding_up(down, grid.down);
  grid.blocks_across = static_cast<unsigned>(blocks_across);
  grid.blocks_down = static_cast<unsigned>(blocks_down);
  launch_in_parts<Shape>(call, &stencil_kernel<Shape, has_rows, T>,
                         blocks_across * blocks_down * divide_rounding_up(deep, grid.deep), 0, x, weights, y, grid,
                         Piece::fits(x.data(), x.row_stride()) && Piece::fits(y.data(), y.row_stride()));
}

// A matrix, as a volume whose planes have one row.
template <class T>
VolumeView<T> rows_as_layers(MatrixView<T> a) {
  return {{a.data(), a.rows() * a.row_stride()}, a.rows(), 1, a.columns(), a.row_stride()};
}

}  // namespace lockstep::detail
