// The kernels in the shapes that suit GPUs, on the backend at hand, so that a CPU runs the code that only GPUs take.
#include <doctest/doctest.h>

#include <array>
#include <cstddef>
#include <tuple>
#include <vector>

#include <lockstep/lockstep.hpp>

#include "../../backends/common/gpu_tuning.hpp"
#include "comparisons.hpp"
#include "convolve.cuh"
#include "gemm.cuh"
#include "gemv.cuh"
#include "guarded.hpp"
#include "histogram.cuh"
#include "scan_model.hpp"
#include "stencil.cuh"
#include "transpose.cuh"

namespace detail = lockstep::detail;
namespace gpu = lockstep::detail::gpu_tuning;

using lockstep::Factor;
using lockstep::MatrixView;
using lockstep::View;
using lockstep::VolumeView;
using model::random_matrix;
using model::random_values;

namespace {

// Types of this file's own, so that on a GPU the linker cannot take these kernels for the library's.
template <class Shape>
struct Own : Shape {};

// The smallest tiles, with the kernels that otherwise only the largest have.
struct OuterProducts : gpu::SmallFloatTiles {
  static constexpr bool specialises = true;
};

struct MatrixUnits : gpu::GemmShape {
  static constexpr unsigned rows = 32, columns = 32, threads = 64, squares_down = 2, squares_across = 1;
  static constexpr bool matrix_units = true;
};

}  // namespace

// Their grids go in parts, as the library's do for a matrix of billions of rows.
template <class Shape>
constexpr std::size_t detail::most_blocks<Own<Shape>> = 3;
template <>
constexpr std::size_t detail::most_blocks<OuterProducts> = 7;

namespace {

const detail::Call call{"test", nullptr, lockstep::Place::here()};

void scan(bool exclusive, View<const float> x, View<float> y) {
  detail::scan<Own<gpu::Scan>>(call, detail::Prefix<float>{0, exclusive}, x, y, lockstep::Plus{});
}

void transpose(MatrixView<const unsigned> a, MatrixView<unsigned> b) {
  detail::launch_transpose<Own<gpu::Transpose>>(call, a, b);
}

template <class Shape, int row_reach, int reach>
void convolve(MatrixView<const float> x, MatrixView<const float> taps, MatrixView<float> y) {
  detail::launch_convolve<Own<Shape>, row_reach, reach>(call, x, taps, y);
}

void five_point(MatrixView<const float> x, lockstep::FivePoint<float> weights, MatrixView<float> y) {
  detail::launch_stencil<Own<gpu::FivePointStencil>, false>(
      call, detail::rows_as_layers(x), {weights.center, weights.left, weights.right, 0, 0, weights.up, weights.down},
      detail::rows_as_layers(y));
}

void seven_point(VolumeView<const float> x, lockstep::SevenPoint<float> weights, VolumeView<float> y) {
  detail::launch_stencil<Own<gpu::SevenPointStencil>, true>(call, x, weights, y);
}

void gemv(float alpha, Factor<float> a, View<const float> x, float beta, View<float> y) {
  if (a.is_transposed) {
    detail::launch_gemv_transposed<Own<gpu::GemvTransposed>>(call, a.stored, x.data(), {alpha, beta}, y.data());
  } else {
    detail::launch_gemv<Own<gpu::Gemv>>(call, a.stored, x.data(), {alpha, beta}, y.data());
  }
}

template <class Shape, class T>
void gemm(T alpha, Factor<T> a, Factor<T> b, T beta, MatrixView<T> c) {
  detail::launch_gemm<std::tuple<Shape>, Own<gpu::GemmJoin>>(call, a, b, {alpha, beta}, c);
}

}  // namespace

TEST_CASE("a GPU's scan gives the model's bits") {
  constexpr std::size_t tile = model::tile_size<float>;
  for (const std::size_t size : {std::size_t{1}, std::size_t{1057}, tile, 34 * tile + 1100}) {
    compare_scans(scan, random_values<float>(size, 1));
  }
}

TEST_CASE("a GPU's histogram gives the model's counts") {
  const std::vector<float> xs = random_values<float>(60010, 1);
  const lockstep::Buffer<float> x(xs);
  // With every copy, with one, and outside shared memory. A power of two makes the scale exact.
  for (const std::size_t bins : {100, 10000, 20000}) {
    for (const std::size_t size : {5, 60001}) {
      for (const std::size_t offset : {0, 1}) {
        INFO(bins, " bins, size ", size, ", offset ", offset);
        Guarded<unsigned> counts(1, bins, dense);
        const View<unsigned> view = counts.view();
        const auto count = static_cast<float>(bins);
        detail::launch_histogram<Own<gpu::Histogram>>(
            call, x.subview(offset, size), detail::EvenBins<float>{-8, 56, count / 64, count}, detail::counts_of(view));
        CHECK(counts.difference(model::histogram<unsigned>(xs.data() + offset, size, -8.F, 56.F, bins)) == -1);
      }
    }
  }
}

TEST_CASE("a GPU's transpose gives the model's bits") {
  const std::array<std::size_t, 2> shapes[] = {{1, 1}, {3, 70}, {64, 128}, {133, 202}};
  for (const auto& shape : shapes) compare_transpose(transpose, random_matrix<unsigned>(shape[0], shape[1], 1));
}

TEST_CASE("a GPU's convolutions give the model's bits") {
  for (const std::size_t taps : {1, 4, 9}) {
    for (const std::size_t size : {3, 6151}) {
      compare_convolve(convolve<gpu::ConvolveRow, 0, 4>, random_matrix<float>(1, size, 1),
                       random_matrix<float>(1, taps, 2));
    }
  }
  const std::array<std::size_t, 2> shapes[] = {{1, 1}, {2, 5}, {5, 4}, {8, 3}, {9, 9}};
  for (const auto& shape : shapes) {
    const model::Matrix<float> taps = random_matrix<float>(shape[0], shape[1], 2);
    compare_convolve(convolve<gpu::Convolve, 4, 4>, random_matrix<float>(39, 270, 1), taps);
    if (taps.rows <= 5) compare_convolve(convolve<gpu::ConvolveNarrow, 2, 2>, random_matrix<float>(140, 19, 1), taps);
  }
}

TEST_CASE("a GPU's stencils give the model's bits") {
  const std::array<std::size_t, 3> shapes[] = {{1, 1, 1}, {3, 3, 3}, {300, 4, 4}, {8, 16, 128}, {11, 19, 270}};
  for (const auto& shape : shapes) {
    const model::Matrix<float> x = random_matrix<float>(shape[0] * shape[1], shape[2], 1);
    compare_five_point(five_point, x, random_values<float>(5, 2));
    compare_seven_point(seven_point, shape[0], shape[1], x, random_values<float>(7, 2));
  }
}

TEST_CASE("a GPU's gemv gives the model's bits") {
  const std::array<std::size_t, 2> shapes[] = {{1, 1}, {32, 13}, {33, 131}, {5, 4700}, {1100, 6}, {260, 140}};
  for (const auto& shape : shapes) compare_gemv<float>(gemv, shape[0], shape[1]);
}

TEST_CASE("a GPU's gemm gives the model's bits, by outer products and on matrix units") {
  const std::array<std::size_t, 3> shapes[] = {{1, 1, 1}, {5, 0, 3}, {35, 83, 38}, {36, 131, 44}, {3, 1030, 5}};
  for (const auto& shape : shapes) compare_gemm<float>(gemm<OuterProducts, float>, shape[0], shape[1], shape[2]);
  // More than one band of tiles.
  compare_gemm<float>(gemm<OuterProducts, float>, 9 * 32 + 1, 5, 65, 1);
  compare_gemm<double>(gemm<MatrixUnits, double>, 35, 51, 18, 5);
}
