// __shared__ on an anonymous union, where nvcc warns and ignores it, and on an unnamed struct.
#include <cstdio>

__global__ void show() {
  __shared__ union {
    int words[2];
    float reals[2];
  };
  __shared__ struct {
    int first, second;
  } pair;
  words[threadIdx.x] = 10 + threadIdx.x;
  if (threadIdx.x == 1) pair.second = 7;
  __syncthreads();
  if (threadIdx.x == 0) printf("%d %d\n", words[0], pair.second);
}
int main() {
  show<<<1, 2>>>();
  return cudaDeviceSynchronize();
}
