// The gemm kernels, the order of operations that they fix, and the choice among their shapes.
//
// Besides what gemm_tile.hpp asks for, a Shape gives how many blocks are `resident` on a processor; whether it
// `specialises`, with a kernel for each of the usual ways to copy; the `cost` of a product, in percent of the best
// shape's; and a tile's `overhead`, in values of k.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>

#include <lockstep/detail/operands.hpp>
#include <lockstep/detail/scratch.hpp>
#include <lockstep/detail/threads.hpp>
#include <lockstep/launch.hpp>

#include "primitives/device_limits.hpp"
#include "primitives/gemm_tile.hpp"
#include "primitives/long_grids.hpp"
#include "primitives/scaling.hpp"

namespace lockstep::detail {

// A small c alone would leave most of a GPU idle, so then k is shared out too. This sets the bits of every product. It
// is the same on all backends, and must never change.
constexpr std::size_t gemm_segment(std::size_t m, std::size_t n, std::size_t k) {
  const std::size_t squares = divide_rounding_up(m, 32) * divide_rounding_up(n, 32);
  const std::size_t parts = std::min({std::size_t{256}, k / 256, 1024 / squares});
  return parts < 2 || k < 1024 ? k : divide_rounding_up(divide_rounding_up(k, parts), 32) * 32;
}

// Blocks go down bands of a few tiles' height, so that those that run together share their panels in the cache.
template <class Shape, Way way_a, Way way_b, class T>
__global__ void __launch_bounds__(Shape::threads, Shape::resident)
    gemm_kernel(unsigned first_block, Product<T> product, unsigned tiles_down, unsigned tiles_across) {
  constexpr unsigned band = 8;
  extern __shared__ double2 gemm_stages[];
  const unsigned block = first_block + blockIdx.x;
  const unsigned first = block / tiles_across / band * band;
  const unsigned in_band = block - first * tiles_across;
  const unsigned height = count_from(first, tiles_down, band);
  const std::size_t row = std::size_t{first + in_band % height} * Shape::rows;
  const std::size_t column = std::size_t{in_band / height} * Shape::columns;

  GemmTile<T, Shape, way_a, way_b> tile(product, reinterpret_cast<T*>(gemm_stages), row, column);
  tile.multiply(count_from(blockIdx.y * product.segment, product.k, product.segment));
  tile.store(product.scaling, product.c + (blockIdx.y * product.a.extent + row) * product.c_stride + column,
             product.c_stride);
}

// Adds the segments' sums from left to right.
template <class Shape, class T>
__global__ void __launch_bounds__(Shape::threads)
    gemm_join_kernel(const T* sums, unsigned segments, Scaling<T> scaling, MatrixView<T> c) {
  const auto columns = static_cast<unsigned>(c.columns());
  const unsigned size = static_cast<unsigned>(c.rows()) * columns;
  const unsigned first = (blockIdx.x * Shape::threads + threadIdx.x) * Shape::elements;
  for (unsigned i = first; i < first + Shape::elements && i < size; ++i) {
    Pack<T, Shape, 1> sum{};
#pragma unroll 16
    for (unsigned s = 0; s < segments; ++s) sum.values[0] += sums[s * size + i];
    scaling.store(sum, c.data() + i / columns * c.row_stride() + i % columns, 1);
  }
}

template <class Shape, class T>
auto choose_gemm_kernel(const Product<T>& product) {
  if constexpr (Shape::specialises) {
    // A tile that moves back from an edge must not split a pack, of a factor or of c.
    using Piece = Pack<T, Shape>;
    const auto is_usual = [](const Lines<T>& lines, std::size_t width) {
      return lines.extent >= width &&
             (lines.along_k || (Piece::fits(lines.data, lines.stride) && lines.extent % Piece::size == 0));
    };
    if (is_usual(product.a, Shape::rows) && is_usual(product.b, Shape::columns) &&
        product.b.extent % Piece::size == 0 && product.k > Shape::depth && product.segments() == 1) {
      if (product.a.along_k) {
        return product.b.along_k ? &gemm_kernel<Shape, Way::turning, Way::turning, T>
                                 : &gemm_kernel<Shape, Way::turning, Way::wide, T>;
      }
      return product.b.along_k ? &gemm_kernel<Shape, Way::wide, Way::turning, T>
                               : &gemm_kernel<Shape, Way::wide, Way::wide, T>;
    }
  }
  return &gemm_kernel<Shape, Way::any, Way::any, T>;
}

template <class Shape, class T>
void launch_tiles(const Call& call, const Product<T>& product) {
  constexpr std::size_t bytes = GemmTile<T, Shape>::shared_bytes;
  const auto kernel = choose_gemm_kernel<Shape>(product);
  if constexpr (bytes > plain_shared_bytes) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes), call.name, call.place);
  }
  const std::size_t down = divide_rounding_up(product.a.extent, Shape::rows);
  const std::size_t across = divide_rounding_up(product.b.extent, Shape::columns);
  launch_in_parts<Shape>(call, kernel, {down * across, product.segments()}, bytes, product, static_cast<unsigned>(down),
                         static_cast<unsigned>(across));
}

// Takes the shape with which the busiest processor has the least to do. The last fits every device.
template <class T, class... Shapes>
void launch_best_tiles(const Call& call, const Product<T>& product, std::tuple<Shapes...>) {
  const std::size_t processors = device_attribute(call, cudaDevAttrMultiProcessorCount);
  const std::size_t shared_bytes = device_attribute(call, cudaDevAttrMaxSharedMemoryPerBlockOptin);
  const auto time_with = [&](auto shape) {
    using Shape = decltype(shape);
    if (GemmTile<T, Shape>::shared_bytes > std::max(shared_bytes, plain_shared_bytes)) return SIZE_MAX;
    const std::size_t blocks = divide_rounding_up(product.a.extent, Shape::rows) *
                               divide_rounding_up(product.b.extent, Shape::columns) * product.segments();
    return divide_rounding_up(blocks, processors) * Shape::rows * Shape::columns * Shape::cost *
           (product.segment + Shape::overhead);
  };
  const std::size_t times[] = {time_with(Shapes{})...};
  void (*const launches[])(const Call&, const Product<T>&) = {&launch_tiles<Shapes, T>...};
  launches[std::min_element(std::begin(times), std::end(times)) - times](call, product);
}

// `Shapes` is a std::tuple. `Join` gives the `threads` of a block, and the `elements` of each.
template <class Shapes, class Join, class T>
void launch_gemm(const Call& call, Factor<T> a, Factor<T> b, Scaling<T> scaling, MatrixView<T> c) {
  const std::size_t m = c.rows(), n = c.columns(), k = columns_of(a);
  Product<T> product{{a.stored.data(), m, a.stored.row_stride(), !a.is_transposed},
                     {b.stored.data(), n, b.stored.row_stride(), b.is_transposed},
                     k,
                     gemm_segment(m, n, k),
                     scaling,
                     c.data(),
                     c.row_stride()};
  const std::size_t segments = product.segments();
  if (segments == 1) return launch_best_tiles(call, product, Shapes{});

  const Scratch scratch(call, segments * m * n * sizeof(T));
  product.scaling = {};
  product.c = scratch.data<T>();
  product.c_stride = n;
  launch_best_tiles(call, product, Shapes{});
  launch_as(call.name, &gemm_join_kernel<Join, T>,
            {divide_rounding_up(m * n, Join::threads * Join::elements), Join::threads, 0, call.stream, call.place},
            product.c, static_cast<unsigned>(segments), scaling, c);
}

}  // namespace lockstep::detail
