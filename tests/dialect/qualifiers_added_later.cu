// Definitions that add to the execution spaces of their declarations, or name only some of them.
#include <cstdio>

int added(int x);
__host__ __device__ int added(int x) { return x + 1; }
__host__ __device__ int narrowed(int x);
__device__ int narrowed(int x) { return x + 2; }
struct Ramp {
  int at(int x) const;
};
__host__ __device__ int Ramp::at(int x) const { return x + 3; }
__global__ void show() { printf("device %d %d %d\n", added(10), narrowed(10), Ramp().at(10)); }
int main() {
  printf("host %d %d\n", added(20), Ramp().at(20));
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
