// Pointers turned into addresses within a space and back, with those of shared memory held in 32 bits.
#include <cstdio>

__device__ int global[2] = {1, 2};
__constant__ int constant[2] = {3, 4};
__global__ void show(int one) {
  __shared__ int shared[2];
  int local[2] = {7, 8};
  shared[one] = 6;
  const unsigned narrow = __cvta_generic_to_shared(shared);
  const size_t step = one * sizeof(int);
  printf("%d %d %d %d\n", *(int*)__cvta_global_to_generic(__cvta_generic_to_global(global) + step),
         *(int*)__cvta_constant_to_generic(__cvta_generic_to_constant(constant) + step),
         *(int*)__cvta_shared_to_generic(narrow + step),
         *(int*)__cvta_local_to_generic(__cvta_generic_to_local(local) + step));
}
int main() {
  show<<<1, 1>>>(1);
  return cudaDeviceSynchronize();
}
