// Host code that names __device__ and __constant__ variables, which nvcc gives copies on the host.
#include <cstdio>

__constant__ float weights[3] = {1, 2, 3};
__device__ int counter;
__device__ const int limit = 7;
__host__ __device__ int bounded(int x) { return x < limit ? x : limit; }
__global__ void show() { printf("device %d %g %d\n", counter, weights[2], bounded(9)); }
int main() {
  counter = 5;
  printf("host %d %d %d\n", counter, (int)sizeof weights, bounded(9));
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
