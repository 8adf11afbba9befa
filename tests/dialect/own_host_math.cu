// A program's own fminf and fmaxf for the host, next to the device's.
#include <cstdio>

inline float fminf(float a, float b) { return a < b ? a : b; }
inline float fmaxf(float a, float b) { return a > b ? a : b; }
__global__ void show(float x) { printf("device %g %g\n", fminf(x, 2.0f), fmaxf(x, 2.0f)); }
int main() {
  printf("host %g %g\n", fminf(3.0f, 2.0f), fmaxf(3.0f, 2.0f));
  show<<<1, 1>>>(3);
  return cudaDeviceSynchronize();
}
