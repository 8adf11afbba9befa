// Products of square matrices of halves by WMMA, against OpenBLAS's SGEMM on the same numbers. benchmarks/wmma runs it.
// Usage: wmma SIZE ROUNDS [WORD]. With a word, only the kernels that have it in their names run.
#include <cblas.h>
#include <mma.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>
#include <string>
#include <thread>
#include <type_traits>
#include <vector>

using namespace nvcuda::wmma;

template <class Layout>
constexpr bool by_rows = std::is_same_v<Layout, row_major>;

// Each warp makes one tile, straight from global memory. The grid's x runs down the product, or else across it.
template <class LayoutB, bool across = false>
__global__ void textbook(const half* a, const half* b, float* c, int n) {
  const int x = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize * 16,
            y = (blockIdx.y * blockDim.y + threadIdx.y) * 16;
  const int row = across ? y : x, column = across ? x : y;
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, LayoutB> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0.0f);
  for (int k = 0; k < n; k += 16) {
    if (row < n && column < n) {
      load_matrix_sync(left, a + row * n + k, n);
      load_matrix_sync(right, by_rows<LayoutB> ? b + k * n + column : b + column * n + k, n);
      mma_sync(sum, left, right, sum);
    }
  }
  if (row < n && column < n) store_matrix_sync(c + row * n + column, sum, n, mem_row_major);
}

constexpr int side = 128, depth = 32, padding = 8, tiled_threads = 256;

// Each thread moves one `Piece` at a time.
template <class Piece, int rows, int columns>
__device__ void stage(half (&tile)[rows][columns + padding], const half* matrix, int n) {
  constexpr int halves = sizeof(Piece) / 2, per_row = columns / halves;
  for (int i = threadIdx.x; i < rows * per_row; i += tiled_threads) {
    const int row = i / per_row, column = i % per_row * halves;
    *reinterpret_cast<Piece*>(&tile[row][column]) = *reinterpret_cast<const Piece*>(matrix + row * n + column);
  }
}

// A block makes 128 x 128 through shared memory, and each of its 8 warps 2 x 4 tiles.
template <class LayoutB, class Piece>
__global__ void tiled(const half* a, const half* b, float* c, int n) {
  constexpr int b_rows = by_rows<LayoutB> ? depth : side, b_columns = side * depth / b_rows;
  __shared__ __align__(32) half a_tile[side][depth + padding], b_tile[b_rows][b_columns + padding];
  const int warp = threadIdx.x / warpSize, row = warp / 2 * 32, column = warp % 2 * 64;
  const int top = blockIdx.y * side, edge = blockIdx.x * side;
  fragment<accumulator, 16, 16, 16, float> sums[2][4];
#pragma unroll
  for (int i = 0; i < 8; ++i) fill_fragment(sums[i / 4][i % 4], 0.0f);
  for (int start = 0; start < n; start += depth) {
    stage<Piece, side, depth>(a_tile, a + top * n + start, n);
    stage<Piece, b_rows, b_columns>(b_tile, by_rows<LayoutB> ? b + start * n + edge : b + edge * n + start, n);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < depth; k += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> left[2];
      fragment<matrix_b, 16, 16, 16, half, LayoutB> right[4];
#pragma unroll
      for (int i = 0; i < 2; ++i) load_matrix_sync(left[i], &a_tile[row + 16 * i][k], depth + padding);
#pragma unroll
      for (int j = 0; j < 4; ++j) {
        load_matrix_sync(right[j], by_rows<LayoutB> ? &b_tile[k][column + 16 * j] : &b_tile[column + 16 * j][k],
                         b_columns + padding);
      }
#pragma unroll
      for (int i = 0; i < 2; ++i) {
#pragma unroll
        for (int j = 0; j < 4; ++j) mma_sync(sums[i][j], left[i], right[j], sums[i][j]);
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    store_matrix_sync(c + (top + row + i / 4 * 16) * n + edge + column + i % 4 * 16, sums[i / 4][i % 4], n,
                      mem_row_major);
  }
}

struct Case {
  std::string name;
  void (*kernel)(const half*, const half*, float*, int);
  bool b_by_rows;
  dim3 threads;
  int side;  // Of a block's part of the product.
};

// Of the fastest round, since the machine may be busy.
template <class Run>
double best_seconds(int rounds, Run run) {
  // The threads of what ran before spin for a while.
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  double best = INFINITY;
  for (int round = 0; round < rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    run();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

template <class T>
T* on_device(const std::vector<T>& values) {
  T* copy = nullptr;
  cudaMalloc(&copy, values.size() * sizeof(T));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

int main(int count, char** words) {
  const auto number = [&](int index) {
    return index < count ? static_cast<int>(std::strtol(words[index], nullptr, 10)) : 0;
  };
  const int n = number(1), rounds = number(2);
  if (n <= 0 || n > 16384 || n % side != 0 || rounds <= 0) {
    std::fprintf(stderr, "wmma: SIZE must be a multiple of %d up to 16384, and ROUNDS at least 1\n", side);
    return 2;
  }
  std::mt19937 random(1);
  std::vector<half> a(n * n), b(n * n);
  for (std::vector<half>* matrix : {&a, &b}) {
    for (half& value : *matrix) value = std::uniform_real_distribution<float>(-1, 1)(random);
  }
  const std::vector<float> wide_a(a.begin(), a.end()), wide_b(b.begin(), b.end());
  std::vector<float> expected(n * n), found(n * n);
  const half *device_a = on_device(a), *device_b = on_device(b);
  float* device_c = on_device(found);

  std::printf("n = %d; OpenBLAS runs its %s code on %d threads\n%-38s %8s %8s %6s\n", n, openblas_get_corename(),
              openblas_get_num_threads(), "GFLOP/s", "WMMA", "SGEMM", "ratio");
  const Case cases[] = {
      {"textbook, B by columns", textbook<col_major>, false, {128, 4}, 64},
      {"textbook, B by rows", textbook<row_major>, true, {128, 4}, 64},
      {"textbook across, B by columns", textbook<col_major, true>, false, {128, 4}, 64},
      {"textbook across, B by rows", textbook<row_major, true>, true, {128, 4}, 64},
      {"one warp a block, B by columns", textbook<col_major>, false, 32, 16},
      {"one warp a block, B by rows", textbook<row_major>, true, 32, 16},
      {"tiled, B by columns", tiled<col_major, int4>, false, tiled_threads, side},
      {"tiled, B by rows", tiled<row_major, int4>, true, tiled_threads, side},
      {"tiled by single halves, B by columns", tiled<col_major, half>, false, tiled_threads, side},
      {"tiled by single halves, B by rows", tiled<row_major, half>, true, tiled_threads, side},
  };
  for (const Case& each : cases) {
    if (count > 3 && each.name.find(words[3]) == std::string::npos) continue;
    const auto peer = [&] {
      cblas_sgemm(CblasRowMajor, CblasNoTrans, each.b_by_rows ? CblasNoTrans : CblasTrans, n, n, n, 1, wide_a.data(), n,
                  wide_b.data(), n, 0, expected.data(), n);
    };
    const auto own = [&] {
      each.kernel<<<dim3(n / each.side, n / each.side), each.threads>>>(device_a, device_b, device_c, n);
      cudaDeviceSynchronize();
    };
    cudaMemset(device_c, 0xff, n * n * sizeof(float));
    peer();
    own();
    const cudaError_t status = cudaMemcpy(found.data(), device_c, n * n * sizeof(float), cudaMemcpyDeviceToHost);
    // The elements are some sqrt(n) / 3, and each of n additions may round. NaN fails.
    const auto agree = [&](float x, float y) { return std::fabs(x - y) <= 1e-6f * static_cast<float>(n); };
    if (status != cudaSuccess || !std::equal(found.begin(), found.end(), expected.begin(), agree)) {
      std::fprintf(stderr, "wmma: %s: the product is wrong (%s)\n", each.name.c_str(), cudaGetErrorName(status));
      return 1;
    }
    const double work = 2e-9 * n * n * n;
    double rate = 0, peer_rate = 0;
    // In turns, so that a slow spell of the machine meets both.
    for (int turn = 0; turn < 4; ++turn) {
      rate = std::max(rate, work / best_seconds(rounds, own));
      peer_rate = std::max(peer_rate, work / best_seconds(rounds, peer));
    }
    std::printf("%-38s %8.1f %8.1f %6.2f\n", each.name.c_str(), rate, peer_rate, rate / peer_rate);
  }
}
