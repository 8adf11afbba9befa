// Since compute capability 7.0 the threads of a warp may wait for each other.
#include <cstdio>

__global__ void locked_count(int* lock, volatile int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void relay(volatile int* turn, int* order) {
  const int me = blockDim.x - 1 - threadIdx.x;
  while (*turn != me) {
  }
  order[me] = threadIdx.x;
  __threadfence();
  *turn = me + 1;
}

__global__ void meet_across_branches(int* out) {
  int v = threadIdx.x;
  if (v % 2)
    v = __shfl_xor_sync(0xffffffffu, v * 10, 1) + 1;
  else
    v = __shfl_xor_sync(0xffffffffu, v * 100, 1) + 2;
  out[threadIdx.x] = v;
}

// The two halves of a 64-thread block are two warps, and need not agree on anything.
__global__ void warps_part_ways(int* out) {
  int v = threadIdx.x;
  for (int k = 0; k < 1 + 2 * int(threadIdx.x / 32); ++k) v += __shfl_down_sync(0xffffffffu, v, 1);
  out[threadIdx.x] = v;
}

int main() {
  int *d, h[128];
  auto reset = [&] { cudaMemset(d, 0, sizeof h); };
  auto fetch = [&] { cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost); };
  cudaMalloc(&d, sizeof h);
  reset(), locked_count<<<3, 96>>>(d, d + 1), fetch();
  std::printf("count %d\n", h[1]);
  reset(), relay<<<1, 64>>>(d, d + 1), fetch();
  std::printf("turn %d first %d last %d\n", h[0], h[1], h[64]);
  reset(), meet_across_branches<<<1, 64>>>(d), fetch();
  std::printf("met %d %d %d %d\n", h[0], h[1], h[62], h[63]);
  reset(), warps_part_ways<<<1, 64>>>(d), fetch();
  std::printf("apart %d %d %d %d\n", h[0], h[31], h[32], h[63]);
}
