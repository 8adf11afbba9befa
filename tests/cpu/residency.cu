// Blocks of a small grid that wait for each other, though there are fewer workers than blocks.
#include <doctest/doctest.h>

#include <lockstep/core.hpp>
#include <vector>

namespace {

// The last block goes first.
__global__ void pass_token(int* turns, int* order) {
  if (threadIdx.x != 0) return;
  while (atomicAdd(turns, 0) != static_cast<int>(gridDim.x - 1 - blockIdx.x)) continue;
  order[blockIdx.x] = atomicAdd(turns, 1);
}

// The barrier that programs wrote before there were cooperative launches. All threads watch it.
__global__ void meet(int* arrived, int* seen) {
  if (threadIdx.x == 0) atomicAdd(arrived, 1);
  while (*static_cast<volatile int*>(arrived) != static_cast<int>(gridDim.x)) continue;
  seen[blockIdx.x] = *arrived;
}

__device__ int one() { return 1; }
__device__ int (*volatile through_pointer)() = one;

__global__ void meet_on_fibers(int* arrived, int* seen) {
  atomicAdd(arrived, through_pointer());
  while (atomicAdd(arrived, 0) != static_cast<int>(gridDim.x)) __nanosleep(10);
  seen[blockIdx.x] = *arrived;
}

__global__ void fail_while_others_wait(int* flag, int*) {
  if (blockIdx.x == gridDim.x - 1) __trap();
  while (atomicAdd(flag, 0) == 0) continue;
}

std::vector<int> run(void (*kernel)(int*, int*), int blocks, int threads) {
  lockstep::Buffer<int> counter(std::vector<int>(1)), out(blocks);
  kernel<<<blocks, threads>>>(counter.data(), out.data());
  return out.to_vector();
}

}  // namespace

TEST_CASE("a block may wait for a later one") {
  CHECK(run(pass_token, 7, 64) == std::vector{6, 5, 4, 3, 2, 1, 0});
  CHECK(run(meet, 80, 40) == std::vector(80, 80));
  CHECK(run(meet_on_fibers, 9, 1) == std::vector(9, 9));
}

TEST_CASE("a failure ends the blocks that wait") {
  CHECK_THROWS_AS(run(fail_while_others_wait, 12, 32), lockstep::Error);
  CHECK(cudaDeviceReset() == cudaSuccess);
}
