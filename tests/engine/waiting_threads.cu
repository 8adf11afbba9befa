// Loops that wait in less usual ways. A fault here is a hang, which the test's time limit ends.
#include <doctest/doctest.h>

namespace {

__device__ int flag, released;

enum class Way { warp_barrier, compiler_fence, failing_swap };

template <Way way>
__global__ void wait_for_later_warp() {
  __shared__ int is_set;
  if (threadIdx.x == 0) is_set = flag = 0;
  __syncthreads();
  if (threadIdx.x >= 32) {
    atomicExch(&is_set, 1);
    atomicExch(&flag, 1);
    return;
  }
  while (way == Way::warp_barrier && is_set == 0) __syncwarp();
  while (way == Way::compiler_fence && is_set == 0) asm volatile("" ::: "memory");
  for (int assumed = 0; way == Way::failing_swap;) {
    const int old = atomicCAS(&flag, assumed, assumed & 2);
    if (old != assumed) break;
    assumed = old;
  }
  atomicAdd(&released, 1);
}

// One thread looks, and tells its block through an atomic in shared memory.
__global__ void wait_for_last_block(volatile int* go) {
  __shared__ int is_done;
  if (threadIdx.x == 0) is_done = 0;
  if (blockIdx.x == gridDim.x - 1) *go = 1;
  for (bool leaves = false; !leaves;) {
    __syncthreads();
    if (threadIdx.x == 0 && *go != 0) atomicAdd(&is_done, 1);
    __syncthreads();
    leaves = is_done != 0;
  }
  atomicAdd(&released, 1);
}

// A later lane stores the word that holds the lock, and an earlier one then releases it.
__global__ void rewrite_locked_node(unsigned* node) {
  __syncwarp();
  node[31 - threadIdx.x] = 1;
  __threadfence();
  if (threadIdx.x == 1) atomicAnd(&node[1], 0);
}

int take_released() {
  int count = 0;
  const int zero = 0;
  REQUIRE(cudaMemcpyFromSymbol(&count, released, sizeof count) == cudaSuccess);
  cudaMemcpyToSymbol(released, &zero, sizeof zero);
  return count;
}

}  // namespace

TEST_CASE("a warp waits for a later one") {
  for (const auto kernel : {wait_for_later_warp<Way::warp_barrier>, wait_for_later_warp<Way::compiler_fence>,
                            wait_for_later_warp<Way::failing_swap>}) {
    kernel<<<1, 64>>>();
    CHECK(take_released() == 32);
  }
}

TEST_CASE("blocks wait at a barrier for the last one") {
  int* go = nullptr;
  cudaMalloc(&go, sizeof *go);
  cudaMemset(go, 0, sizeof *go);
  wait_for_last_block<<<64, 64>>>(go);
  CHECK(take_released() == 64 * 64);
  cudaFree(go);
}

TEST_CASE("a warp's stores before a fence come before the release after it") {
  unsigned* node = nullptr;
  cudaMallocManaged(&node, 32 * sizeof *node);
  rewrite_locked_node<<<1, 32>>>(node);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(node[0] == 1);
  CHECK(node[1] == 0);
  cudaFree(node);
}
