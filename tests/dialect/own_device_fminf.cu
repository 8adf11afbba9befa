// A program's own fminf for both sides.
#include <cstdio>

inline __host__ __device__ float fminf(float a, float b) { return a < b ? a : b; }
__global__ void show(float x) { printf("device %g\n", fminf(x, 2.0f)); }
int main() {
  printf("host %g\n", fminf(3.0f, 2.0f));
  show<<<1, 1>>>(3);
  return cudaDeviceSynchronize();
}
