// Explicit specialisations whose execution spaces are not those of their templates.
#include <cstdio>

template <class T>
__host__ __device__ int code(T) {
  return 0;
}
template <>
__device__ int code(float) {
  return 1;
}
template <>
int code(double) {
  return 2;
}
template <class T>
int rank(T) {
  return 0;
}
template <>
__host__ __device__ int rank(char) {
  return 3;
}
__global__ void show() { printf("device %d %d %d\n", code(1), code(1.0f), rank('a')); }
int main() {
  printf("host %d %d\n", code(1.0), rank('a'));
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
