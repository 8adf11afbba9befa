// A main with no return type.
#include <cstdio>

__global__ void show() { printf("ran\n"); }
main() {
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
