// Whole products by WMMA on the CPU: each sum is a chain of multiply-adds in the order of k, however the warps are
// launched and whatever surrounds their calls.
#include <doctest/doctest.h>
#include <mma.h>

#include <cmath>

#include <lockstep/core.hpp>

#include "digest.hpp"

namespace {

using namespace nvcuda::wmma;
using lockstep::Buffer;

using Left = fragment<matrix_a, 16, 16, 16, half, row_major>;
using Right = fragment<matrix_b, 16, 16, 16, half, row_major>;
using Sum = fragment<accumulator, 16, 16, 16, float>;

// Rows of so many halves share a set of the cache, and the loop is long enough for warps to take turns.
constexpr int side = 32, depth = 1024;

struct Matrices {
  Matrices() {
    Random random;
    for (std::vector<half>* matrix : {&a, &b}) {
      for (half& value : *matrix) value = static_cast<float>(random.below(4001)) / 1000 - 2;
    }
  }

  // Over the k from `first` on.
  std::vector<float> product(int first = 0, int end = depth) const {
    std::vector<float> c(side * side);
    for (int i = 0; i < side * side; ++i) {
      for (int k = first; k < end; ++k) c[i] = std::fmaf(a[i / side * depth + k], b[k * side + i % side], c[i]);
    }
    return c;
  }

  std::vector<half> a = std::vector<half>(side * depth), b = a;
};

__device__ int thread_number() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

// The compiler cannot tell that a warp's lanes agree on `tiles`.
__global__ void multiply(const half* a, const half* b, float* c, const int* tiles, int first) {
  const int tile = tiles[blockIdx.x * blockDim.x * blockDim.y * blockDim.z + thread_number()];
  Sum sum;
  fill_fragment(sum, 0);
  for (int k = first; k + 16 <= depth; k += 16) {
    if (tile < 0) continue;
    Left left;
    Right right;
    load_matrix_sync(left, a + tile / 2 * 16 * depth + k, depth);
    load_matrix_sync(right, b + k * side + tile % 2 * 16, side);
    mma_sync(sum, left, right, sum);
  }
  if (tile >= 0) store_matrix_sync(c + tile / 2 * 16 * side + tile % 2 * 16, sum, side, mem_row_major);
}

// The warp runs some trips with masks and some without, as the test of the division's shape decides.
__global__ void multiply_under_condition(const half* a, const half* b, float* c, int divisor) {
  Sum sum;
  fill_fragment(sum, 0);
  for (int k = 0; k < depth; k += 16) {
    if ((k + static_cast<int>(threadIdx.x)) / divisor < depth) {
      Left left;
      Right right;
      load_matrix_sync(left, a + k, depth);
      load_matrix_sync(right, b + k * side, side);
      mma_sync(sum, left, right, sum);
    }
  }
  store_matrix_sync(c, sum, 16, mem_row_major);
}

// All warps read the same right factor.
__global__ void multiply_column(const half* a, const half* b, float* c, int end) {
  const int tile = threadIdx.x / 32 % 2;
  Sum sum;
  fill_fragment(sum, 0);
  for (int k = 0; k < end; k += 16) {
    Left left;
    Right right;
    load_matrix_sync(left, a + tile * 16 * depth + k, depth);
    // The later warps take the same address with another stride.
    load_matrix_sync(right, b + k * side, threadIdx.x < 4 * 32 ? side : 0);
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(c + threadIdx.x / 32 * 256, sum, 16, mem_row_major);
}

// Through shared memory: the left factor by an index and in pieces, and the right one by a pointer and in single
// halves.
__global__ void multiply_in_stages(const half* a, const half* b, float* c, int end) {
  __shared__ __align__(32) half a_stage[side][side], b_stage[side][side];
  const unsigned row = threadIdx.x / 64 * 16, column = threadIdx.x / 32 % 2 * 16;
  Sum sum;
  fill_fragment(sum, 0);
  for (int start = 0; start < end; start += side, b += side * side) {
    reinterpret_cast<int4*>(a_stage)[threadIdx.x] =
        reinterpret_cast<const int4*>(a + threadIdx.x / 4 * depth + start)[threadIdx.x % 4];
    for (unsigned i = threadIdx.x; i < side * side; i += blockDim.x) b_stage[i / side][i % side] = b[i];
    __syncthreads();
    for (int k = 0; k < side; k += 16) {
      Left left;
      Right right;
      load_matrix_sync(left, &a_stage[row][k], side);
      load_matrix_sync(right, &b_stage[k][column], side);
      mma_sync(sum, left, right, sum);
    }
    __syncthreads();
  }
  store_matrix_sync(c + row * side + column, sum, side, mem_row_major);
}

// The second pass begins in the cache line where the first has ended, after it has doubled that line.
__global__ void multiply_while_changing(half* a, const half* b, float* c, int passes) {
  Sum sum;
  fill_fragment(sum, 0);
  for (int pass = 0; pass < passes; ++pass) {
    for (int i = threadIdx.x; i < 16 * 128; i += 32) a[i / 128 * depth + i % 128] *= 2;
    for (int k = pass == 0 ? 0 : 48; k < 48 + 32 * pass; k += 16) {
      Left left;
      Right right;
      load_matrix_sync(left, a + k, depth);
      load_matrix_sync(right, b + k * side, side);
      mma_sync(sum, left, right, sum);
    }
  }
  store_matrix_sync(c, sum, 16, mem_row_major);
}

// Each warp doubles the left factor and multiplies, between barriers.
__global__ void multiply_in_turn(half* a, const half* b, float* c, int end) {
  const unsigned warp = threadIdx.x / 32;
  for (unsigned turn = 0; turn < blockDim.x / 32; ++turn) {
    if (turn == warp) {
      for (int row = 0; row < 16; ++row) a[row * depth + threadIdx.x % 32] *= 2;
    }
    __syncthreads();
    Sum sum;
    fill_fragment(sum, 0);
    for (int k = 0; k < end; k += 16) {
      Left left;
      Right right;
      load_matrix_sync(left, a + k, depth);
      load_matrix_sync(right, b + k * side, side);
      mma_sync(sum, left, right, sum);
    }
    if (turn == warp) store_matrix_sync(c + 256 * warp, sum, 16, mem_row_major);
    __syncthreads();
  }
}

// The lanes part after the store, which must not be made again. They pass values through the tile with no __syncwarp.
__global__ void increment(float* c, float* first_row, unsigned count) {
  Sum sum;
  load_matrix_sync(sum, c, 16, mem_row_major);
  for (float& x : sum.x) x += 1;
  store_matrix_sync(c, sum, 16, mem_row_major);
  if (threadIdx.x < count) first_row[threadIdx.x] = c[threadIdx.x];
}

TEST_CASE("a product has the bits of a chain of multiply-adds in blocks of any shape") {
  const Matrices matrices;
  const Buffer<half> a(matrices.a), b(matrices.b);
  std::vector<int> tiles(6 * 32);
  for (int thread = 0; thread < 6 * 32; ++thread)
    tiles[thread] = thread / 32 % 3 == 1 ? -1 : thread / 32 - (thread / 32 + 1) / 3;
  const Buffer<int> device_tiles(tiles);
  for (const int first : {0, 16}) {
    const std::vector<float> expected = matrices.product(first);
    for (const dim3 threads : {dim3(32), dim3(96), dim3(32, 3), dim3(16, 6), dim3(8, 4, 2), dim3(48, 2)}) {
      Buffer<float> c(std::vector<float>(side * side));
      multiply<<<6 * 32 / (threads.x * threads.y * threads.z), threads>>>(a.data(), b.data(), c.data(),
                                                                          device_tiles.data(), first);
      CHECK(c.to_vector() == expected);
    }
  }
}

TEST_CASE("a product in stages has those bits too") {
  const Matrices matrices;
  const Buffer<half> a(matrices.a), b(matrices.b);
  Buffer<float> c(side * side);
  multiply_in_stages<<<1, 4 * 32>>>(a.data(), b.data(), c.data(), depth);
  CHECK(c.to_vector() == matrices.product());
}

TEST_CASE("a product may go back and forth between the copies of its loop") {
  const Matrices matrices;
  const Buffer<half> a(matrices.a), b(matrices.b);
  Buffer<float> c(16 * 16);
  multiply_under_condition<<<1, 32>>>(a.data(), b.data(), c.data(), 40);
  const std::vector<float> whole = matrices.product();
  std::vector<float> expected(16 * 16);
  for (int i = 0; i < 16 * 16; ++i) expected[i] = whole[i / 16 * side + i % 16];
  CHECK(c.to_vector() == expected);
}

TEST_CASE("warps that read the same tiles each get their own product") {
  const Matrices matrices;
  const Buffer<half> a(matrices.a), b(matrices.b);
  Buffer<float> c(6 * 16 * 16);
  multiply_column<<<1, 6 * 32>>>(a.data(), b.data(), c.data(), depth);
  std::vector<float> expected(6 * 16 * 16);
  for (int i = 0; i < 6 * 16 * 16; ++i) {
    for (int k = 0; k < depth; ++k) {
      const int row_of_b = i < 4 * 16 * 16 ? k : k / 16 * 16;
      expected[i] = std::fmaf(matrices.a[i / 16 % side * depth + k], matrices.b[row_of_b * side + i % 16], expected[i]);
    }
  }
  CHECK(c.to_vector() == expected);
}

TEST_CASE("a load sees what the warp has written since the last") {
  const Matrices matrices;
  Buffer<half> a(matrices.a);
  const Buffer<half> b(matrices.b);
  Buffer<float> c(16 * 16);
  multiply_while_changing<<<1, 32>>>(a.data(), b.data(), c.data(), 2);
  std::vector<float> expected(16 * 16);
  for (int i = 0; i < 16 * 16; ++i) {
    for (int k = 0; k < 80; ++k) {
      const float left = __half2float(matrices.a[i / 16 * depth + k]) * (k < 48 ? 2.0F : 4.0F);
      expected[i] = std::fmaf(left, matrices.b[k * side + i % 16], expected[i]);
    }
  }
  CHECK(c.to_vector() == expected);
}

TEST_CASE("after a barrier a warp sees what another has written to a tile") {
  const Matrices matrices;
  Buffer<half> a(matrices.a);
  const Buffer<half> b(matrices.b);
  Buffer<float> c(4 * 16 * 16);
  multiply_in_turn<<<1, 4 * 32>>>(a.data(), b.data(), c.data(), 32);
  const std::vector<float> once = matrices.product(0, 32), found = c.to_vector();
  for (int i = 0; i < 4 * 16 * 16; ++i) REQUIRE(found[i] == once[i / 16 % 16 * side + i % 16] * (2 << i / 256));
}

TEST_CASE("a tile is stored once, and every lane then sees it") {
  Buffer<float> c(std::vector<float>(16 * 16, 1)), first_row(5);
  increment<<<1, 32>>>(c.data(), first_row.data(), 5);
  CHECK(c.to_vector() == std::vector<float>(16 * 16, 2));
  CHECK(first_row.to_vector() == std::vector<float>(5, 2));
}

}  // namespace
