// The two gemv kernels, and the orders of operations that they fix. Both read the matrix once, along its rows. Where a
// sum is too long for one team, each leaves a smaller matrix of partial sums, which it then multiplies by ones.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>

#include <lockstep/collectives.hpp>
#include <lockstep/detail/operands.hpp>
#include <lockstep/detail/pack.hpp>
#include <lockstep/detail/scratch.hpp>
#include <lockstep/detail/threads.hpp>
#include <lockstep/detail/trees.hpp>
#include <lockstep/launch.hpp>

#include "primitives/arithmetic.hpp"
#include "primitives/long_grids.hpp"
#include "primitives/scaling.hpp"

namespace lockstep::detail {

// These set the bits of every result. They are the same on all backends, and must never change.
template <class T>
inline constexpr unsigned gemv_chains = 512 / sizeof(T);
inline constexpr unsigned gemv_tile_runs = 16;

constexpr unsigned gemv_segment(std::size_t rows) { return rows >= 2048 ? 8192 : 2048; }

constexpr unsigned gemv_run(std::size_t rows, std::size_t columns) {
  return rows <= 32 ? 32 : rows * columns >= std::size_t{1} << 24 ? 64 : 16;
}

// The plain product. A team of `lanes` takes a segment of a few rows, and each lane holds a few packs of their chains.
// Rows too short for a whole warp get smaller teams. With no x, the factors are ones.
//
// A Shape gives the `threads` of a block, the `rows` that a team takes together, and the `steps` of each that a thread
// loads at once.
template <class Shape, class T>
class RowProduct {
 public:
  using Piece = Pack<T, Shape>;
  static constexpr unsigned chains = gemv_chains<T>;
  static constexpr unsigned own_chains = chains / team_size<Shape::threads>;
  static constexpr unsigned packs = own_chains / Piece::size;

  // `a` and `x` point at the thread's first chain, and `count` elements remain from there.
  __device__ __forceinline__ void add(const T* const (&a)[Shape::rows], const T* x, unsigned count) {
    bool fits = Piece::fits(x);
    for (const T* const row : a) fits = fits && Piece::fits(row);
    unsigned done = 0;
    if (x != nullptr) done = fits ? add_whole_steps<true>(a, x, count) : add_whole_steps<false>(a, x, count);
    for (; done < count; done += chains) {
#pragma unroll
      for (unsigned p = 0; p < packs; ++p) {
        const unsigned i = done + p * Piece::size;
        if (i >= count) break;
        const Piece factors = x != nullptr ? Piece::load_any(x + i, count - i) : Piece::all(1);
#pragma unroll
        for (unsigned r = 0; r < Shape::rows; ++r)
          multiply_add_to(sums_[r][p], Piece::load_any(a[r] + i, count - i), factors);
      }
    }
  }

  // The tree of the thread's chains of one row. Those that `count` elements have not reached would add only zeros.
  template <unsigned used = own_chains>
  __device__ __forceinline__ T total(unsigned r, unsigned count) const {
    if constexpr (used >= 32) {
      if (count <= used / 2) return total<used / 2>(r, count);
    }
    T values[used];
    __builtin_memcpy(values, sums_[r], sizeof values);
    return thread_tree(values, used, Plus{});
  }

 private:
  template <bool wide>
  __device__ __forceinline__ unsigned add_whole_steps(const T* const (&a)[Shape::rows], const T* x, unsigned count) {
    unsigned done = 0;
#pragma unroll 1
    for (; done + (Shape::steps - 1) * chains + own_chains <= count; done += Shape::steps * chains) {
#pragma unroll
      for (unsigned i = 0; i < Shape::steps * packs; ++i) {
        const std::size_t place = std::size_t{done} + i / packs * chains + i % packs * Piece::size;
        const Piece factors = Piece::template load<wide>(x + place);
#pragma unroll
        for (unsigned r = 0; r < Shape::rows; ++r) {
          multiply_add_to(sums_[r][i % packs], Piece::template load<wide>(a[r] + place), factors);
        }
      }
    }
    return done;
  }

  Piece sums_[Shape::rows][packs] = {};
};

template <class Shape, class T>
__global__ void __launch_bounds__(Shape::threads)
    gemv_kernel(unsigned first_block, MatrixView<const T> a, const T* x, Scaling<T> scaling, T* y, unsigned segments,
                unsigned lane_bits) {
  using Product = RowProduct<Shape, T>;
  const unsigned thread = thread_index<Shape::threads>();
  const unsigned lane = thread & ((1U << lane_bits) - 1);
  const unsigned length = gemv_segment(a.rows());
  const unsigned block = first_block + blockIdx.x;
  // Neighbouring teams take the same segment of their rows, and so share their part of x in the cache.
  const std::size_t team = (std::size_t{block} * Shape::threads + thread) >> lane_bits;
  const std::size_t teams_down = divide_rounding_up(a.rows(), Shape::rows);
  const std::size_t segment = segments == 1 ? 0 : team / teams_down;
  const std::size_t row = (team - segment * teams_down) * Shape::rows;
  const unsigned rows = segment < segments ? count_from(row, a.rows(), Shape::rows) : 0;
  const std::size_t begin = segment * length;
  const std::size_t first = begin + lane * Product::own_chains;
  const unsigned count = count_from(first, begin + count_from(begin, a.columns(), length), length);

  Product product;
  if (rows != 0 && count != 0) {
    const T* starts[Shape::rows];
#pragma unroll
    for (unsigned r = 0; r < Shape::rows; ++r)
      starts[r] = a.data() + (row + (r < rows ? r : 0)) * a.row_stride() + first;
    product.add(starts, x != nullptr ? x + first : x, count);
  }
#pragma unroll
  for (unsigned r = 0; r < Shape::rows; ++r) {
    Pack<T, Shape, 1> sum{{product.total(r, count)}};
    if constexpr (Shape::threads > 1) {
      for (unsigned bit = 0; bit < lane_bits; ++bit) {
        sum.values[0] += __shfl_xor_sync(all_lanes, sum.values[0], 1 << bit);
      }
    }
    if (lane == 0 && r < rows) scaling.store(sum, y + (row + r) * segments + segment, 1);
  }
}

// The transposed product. A thread holds a few packs of columns and goes down a run of rows. A block has `runs` of a
// tile (all, or the only one), for `across` threads' columns; any threads left over take the next tiles.
//
// A Shape gives the `threads` of a block, the `packs` of each, and the `rows` that it loads at once.
struct ColumnGrid {
  unsigned run, runs, across, blocks_across;
};

template <class Shape, class T>
class ColumnProduct {
 public:
  using Piece = Pack<T, Shape>;
  static constexpr unsigned columns = Shape::packs * Piece::size;

  // `valid` of the thread's columns exist.
  __device__ __forceinline__ static void sum(Piece* sums, const T* a, std::size_t stride, const T* x, unsigned rows,
                                             unsigned valid) {
    for (unsigned p = 0; p < Shape::packs && p * Piece::size < valid; ++p) sums[p] = Piece::all(0);
    unsigned done = 0;
    if (Piece::fits(a, stride) && valid >= Piece::size) {
#pragma unroll 1
      for (; done + Shape::rows <= rows; done += Shape::rows)
        add_rows<Shape::rows, true>(sums, a, stride, x, done, valid);
    }
#pragma unroll 1
    for (; done + Shape::rows <= rows; done += Shape::rows)
      add_rows<Shape::rows, false>(sums, a, stride, x, done, valid);
#pragma unroll 1
    for (; done < rows; ++done) add_rows<1, false>(sums, a, stride, x, done, valid);
  }

 private:
  template <unsigned rows, bool wide>
  __device__ __forceinline__ static void add_rows(Piece* sums, const T* a, std::size_t stride, const T* x,
                                                  unsigned first, unsigned valid) {
    T factors[rows];
#pragma unroll
    for (unsigned r = 0; r < rows; ++r) factors[r] = x != nullptr ? x[first + r] : 1;
    a += first * stride;
    const auto add_pack = [&](unsigned p, auto load) {
      Piece sum = sums[p];
#pragma unroll
      for (unsigned r = 0; r < rows; ++r) multiply_add_to(sum, factors[r], load(a + r * stride + p * Piece::size));
      sums[p] = sum;
    };
    unsigned p = 0;
    if constexpr (wide) {
      for (; p < Shape::packs && (p == 0 || (p + 1) * Piece::size <= valid); ++p) {
        add_pack(p, [](const T* source) { return Piece::load(source); });
      }
    }
    for (; p < Shape::packs && p * Piece::size < valid; ++p) {
      add_pack(p, [&](const T* source) { return Piece::load_first(source, valid - p * Piece::size); });
    }
  }
};

// The tree of `count` packs, element by element.
template <unsigned count, class Piece>
__device__ __forceinline__ Piece strided_tree(const Piece* packs, unsigned stride) {
  if constexpr (count == 1) {
    return *packs;
  } else {
    Piece left = strided_tree<count / 2>(packs, stride);
    const Piece right = strided_tree<count / 2>(packs + count / 2 * stride, stride);
#pragma unroll
    for (unsigned i = 0; i < Piece::size; ++i) left.values[i] += right.values[i];
    return left;
  }
}

template <class Shape, class T>
__global__ void __launch_bounds__(Shape::threads)
    gemv_transposed_kernel(unsigned first_block, MatrixView<const T> a, const T* x, Scaling<T> scaling, T* y,
                           ColumnGrid grid) {
  using Product = ColumnProduct<Shape, T>;
  using Piece = typename Product::Piece;
  constexpr bool is_alone = Shape::threads == 1;
  __shared__ Piece run_sums[(is_alone ? gemv_tile_runs : Shape::threads) * Shape::packs];

  const unsigned thread = thread_index<Shape::threads>();
  const unsigned run_threads = is_alone ? 1 : grid.runs;
  const unsigned tile_threads = grid.across * run_threads;
  const unsigned own_run = thread / grid.across & (run_threads - 1);
  const unsigned block = first_block + blockIdx.x;
  const std::size_t tile =
      std::size_t{block / grid.blocks_across} * (Shape::threads / tile_threads) + thread / tile_threads;
  const std::size_t column =
      (std::size_t{block % grid.blocks_across} * grid.across + (thread & (grid.across - 1))) * Product::columns;
  const unsigned valid = count_from(column, a.columns(), Product::columns);
  const std::size_t first_row = tile * grid.runs * grid.run;
  const auto sums_of = [&](unsigned run) { return run_sums + (thread + (run - own_run) * grid.across) * Shape::packs; };

  for (unsigned run = own_run; run < grid.runs && valid != 0; run += run_threads) {
    const std::size_t row = first_row + run * grid.run;
    const unsigned rows = count_from(row, a.rows(), grid.run);
    // Shared memory is as near as a CPU's stack.
    Piece own[is_alone ? 1 : Shape::packs];
    Product::sum(is_alone ? sums_of(run) : own, a.data() + (rows != 0 ? row * a.row_stride() + column : 0),
                 a.row_stride(), x != nullptr && rows != 0 ? x + row : x, rows, valid);
    if constexpr (!is_alone) {
#pragma unroll
      for (unsigned p = 0; p < Shape::packs; ++p) sums_of(run)[p] = own[p];
    }
  }
  synchronize_block<Shape::threads>();

  if (own_run != 0 || (tile != 0 && first_row >= a.rows())) return;
  for (unsigned p = 0; p < Shape::packs && p * Piece::size < valid; ++p) {
    const Piece* const first = sums_of(0) + p;
    const Piece total = grid.runs == 1 ? *first : strided_tree<gemv_tile_runs>(first, grid.across * Shape::packs);
    scaling.store(total, y + tile * a.columns() + column + p * Piece::size, valid - p * Piece::size);
  }
}

template <class T>
MatrixView<const T> partial_sums(const T* data, std::size_t rows, std::size_t columns) {
  return {{data, rows * columns}, rows, columns, columns};
}

template <class Shape, class T>
void launch_gemv(const Call& call, MatrixView<const T> a, const T* x, Scaling<T> scaling, T* y) {
  const std::size_t segments = std::max<std::size_t>(divide_rounding_up(a.columns(), gemv_segment(a.rows())), 1);
  const unsigned lanes =
      power_of_two_for(divide_rounding_up(a.columns(), RowProduct<Shape, T>::own_chains), team_size<Shape::threads>);
  const std::size_t blocks =
      divide_rounding_up(divide_rounding_up(a.rows(), Shape::rows) * segments, Shape::threads / lanes);
  const auto launch = [&](Scaling<T> last_step, T* output) {
    launch_in_parts<Shape>(call, &gemv_kernel<Shape, T>, blocks, 0, a, x, last_step, output,
                           static_cast<unsigned>(segments), static_cast<unsigned>(__builtin_ctz(lanes)));
  };
  if (segments == 1) return launch(scaling, y);
  const Scratch scratch(call, a.rows() * segments * sizeof(T));
  launch({}, scratch.data<T>());
  launch_gemv<Shape, T>(call, partial_sums(scratch.data<T>(), a.rows(), segments), nullptr, scaling, y);
}

template <class Shape, class T>
void launch_gemv_transposed(const Call& call, MatrixView<const T> a, const T* x, Scaling<T> scaling, T* y) {
  const std::size_t across = divide_rounding_up(a.columns(), ColumnProduct<Shape, T>::columns);
  ColumnGrid grid{};
  grid.run = gemv_run(a.rows(), a.columns());
  grid.runs = a.rows() <= grid.run ? 1 : gemv_tile_runs;
  const unsigned run_threads = std::min(grid.runs, Shape::threads);
  grid.across = power_of_two_for(across, Shape::threads / run_threads);
  const std::size_t tiles = std::max<std::size_t>(divide_rounding_up(a.rows(), grid.runs * grid.run), 1);
  const std::size_t blocks_across = divide_rounding_up(across, grid.across);
  grid.blocks_across = static_cast<unsigned>(blocks_across);
  const std::size_t blocks = blocks_across * divide_rounding_up(tiles, Shape::threads / (grid.across * run_threads));
  const auto launch = [&](Scaling<T> last_step, T* output) {
    launch_in_parts<Shape>(call, &gemv_transposed_kernel<Shape, T>, blocks, 0, a, x, last_step, output, grid);
  };
  if (tiles == 1) return launch(scaling, y);
  const Scratch scratch(call, tiles * a.columns() * sizeof(T));
  launch({}, scratch.data<T>());
  launch_gemv_transposed<Shape, T>(call, partial_sums(scratch.data<T>(), tiles, a.columns()), nullptr, scaling, y);
}

}  // namespace lockstep::detail
