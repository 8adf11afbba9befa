// Blocks that wait for each other, in the largest grids that an H100 holds at once and in larger ones.
#include <cooperative_groups.h>
#include <doctest/doctest.h>

#include <lockstep/core.hpp>
#include <numeric>
#include <vector>

namespace {

constexpr int most_blocks = 132 * 32;

__device__ void wait_until(int* counter, int least) {
  while (*static_cast<volatile int*>(counter) < least) __nanosleep(20);
}

// Each group of blocks meets twice.
__global__ void meet(int* counters, int* out, int group) {
  int* const arrived = counters + blockIdx.x / group;
  for (int round = 1; round <= 2; ++round) {
    if (threadIdx.x == 0) {
      atomicAdd(arrived, 1);
      wait_until(arrived, round * group);
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = atomicAdd(arrived, 0);
}

__global__ void go_last_first(int* turns, int* out, int /*group*/) {
  wait_until(turns, static_cast<int>(gridDim.x - 1 - blockIdx.x));
  out[blockIdx.x] = atomicAdd(turns, 1);
}

__global__ void look_back(int* sums, int* out, int /*group*/) {
  if (blockIdx.x != 0) wait_until(sums + blockIdx.x - 1, 1);
  out[blockIdx.x] = blockIdx.x != 0 ? atomicAdd(sums + blockIdx.x - 1, 0) : 0;
  atomicExch(sums + blockIdx.x, out[blockIdx.x] + 1);
}

__global__ void fail_last(int* never, int* /*out*/, int /*group*/) {
  if (blockIdx.x == gridDim.x - 1) __trap();
  wait_until(never, 1);
}

__global__ void count_together(int* count, int* out) {
  if (threadIdx.x == 0) atomicAdd(count, 1);
  cooperative_groups::this_grid().sync();
  if (threadIdx.x == 0) out[blockIdx.x] = *count;
}

std::vector<int> run(void (*kernel)(int*, int*, int), int blocks, int threads, int group = 0) {
  lockstep::Buffer<int> counters{std::vector<int>(blocks)}, out(blocks);
  kernel<<<blocks, threads>>>(counters.data(), out.data(), group);
  return out.to_vector();
}

}  // namespace

TEST_CASE("all the blocks that an H100 holds may meet") {
  CHECK(run(meet, most_blocks, 32, most_blocks) == std::vector(most_blocks, 2 * most_blocks));
  CHECK(run(meet, 264, 1024, 264) == std::vector(264, 2 * 264));
}

TEST_CASE("each may wait for the next") {
  std::vector<int> order(most_blocks);
  std::iota(order.rbegin(), order.rend(), 0);
  CHECK(run(go_last_first, most_blocks, 1) == order);
}

TEST_CASE("in a larger grid, a block may wait for its neighbours") {
  CHECK(run(meet, 10000, 8, 50) == std::vector(10000, 100));
  std::vector<int> sums(100000);
  std::iota(sums.begin(), sums.end(), 0);
  CHECK(run(look_back, 100000, 1) == sums);
}

TEST_CASE("a cooperative launch may be as large as on an H100") {
  lockstep::Buffer<int> count(std::vector<int>(1)), out(most_blocks);
  int* pointers[] = {count.data(), out.data()};
  void* arguments[] = {&pointers[0], &pointers[1]};
  REQUIRE(cudaLaunchCooperativeKernel(count_together, most_blocks, 4, arguments) == cudaSuccess);
  CHECK(out.to_vector() == std::vector(most_blocks, most_blocks));
  CHECK(cudaLaunchCooperativeKernel(count_together, most_blocks + 1, 4, arguments) ==
        cudaErrorCooperativeLaunchTooLarge);
  CHECK(cudaLaunchCooperativeKernel(count_together, 265, 1024, arguments) == cudaErrorCooperativeLaunchTooLarge);
  cudaGetLastError();
}

TEST_CASE("a failure ends a thousand blocks that wait") {
  CHECK_THROWS_AS(run(fail_last, 1100, 1), lockstep::Error);
  CHECK(cudaDeviceReset() == cudaSuccess);
}
