// __device__ and __constant__ objects with empty or constexpr constructors, and a variable template.
#include <cstdio>

struct Empty {
  __host__ __device__ Empty() {}
  __host__ __device__ ~Empty() {}
  int value;
};
struct ForHost {
  ForHost() {}
  int value;
};
struct Constant {
  Constant() = default;
  constexpr Constant(int x) : value(2 * x) {}
  int value;
};
__device__ Empty empty[2];
__constant__ ForHost for_host;
__constant__ Constant constant(4);
__device__ dim3 shape(2, 3);
template <class T>
__device__ T unit = T(1);
__global__ void show() {
  printf("%d %d %d %u %g\n", empty[1].value, for_host.value, constant.value, shape.y, unit<float>);
}
int main() {
  const int value = 6;
  cudaMemcpyToSymbol(for_host, &value, sizeof value);
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
