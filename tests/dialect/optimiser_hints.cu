// The builtins by which a kernel tells the optimiser what it may assume.
#include <cstdio>

__device__ __align__(16) int values[4] = {1, 2, 3, 4};
__global__ void show(int index) {
  __builtin_assume(index > 0);
  __builtin_assume(__isGlobal(values));
  const int* aligned = (const int*)__builtin_assume_aligned(values, 16);
  if (__builtin_expect(index > 3, 0)) __builtin_unreachable();
  int* scratch = (int*)alloca(index * sizeof(int));
  scratch[index - 1] = aligned[index];
  printf("%d\n", scratch[index - 1]);
}
int main() {
  show<<<1, 1>>>(2);
  return cudaDeviceSynchronize();
}
