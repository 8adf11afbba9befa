// Static variables in device functions: one for the whole device, and another on the host.
#include <cstdio>

__host__ __device__ int next() {
  static int calls = 10;
  return ++calls;
}
template <int Tag>
__device__ int tagged() {
  static __device__ int calls;
  static const int steps[] = {1, 5};
  static __constant__ int scale = 2;
  return calls += scale * steps[Tag];
}
__global__ void show() { printf("device %d %d %d\n", next(), tagged<0>(), tagged<1>()); }
int main() {
  printf("host %d\n", next());
  show<<<1, 1>>>();
  show<<<1, 1>>>();
  cudaDeviceSynchronize();
  printf("host %d\n", next());
  return cudaDeviceSynchronize();
}
