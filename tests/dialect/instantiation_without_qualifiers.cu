// Explicit instantiations that leave out or add execution spaces.
#include <cstdio>

template <class T>
__host__ __device__ T twice(T x) {
  return 2 * x;
}
template int twice<int>(int);
template <class T>
__device__ T thrice(T x) {
  return 3 * x;
}
template int thrice<int>(int);
template __device__ float thrice<float>(float);
template <class T>
__global__ void show(T x) {
  printf("%g\n", double(twice(x) + thrice(x)));
}
template __global__ void show<int>(int);
template __global__ void show<float>(float);
int main() {
  show<<<1, 1>>>(twice(1));
  show<<<1, 1>>>(0.5f);
  return cudaDeviceSynchronize();
}
