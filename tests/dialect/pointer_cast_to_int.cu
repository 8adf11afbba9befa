// Device code that casts a pointer to a narrower integer to test its alignment.
#include <cstdio>

__global__ void show() {
  __shared__ __align__(16) char bytes[32];
  printf("%u %d\n", (unsigned)(bytes + 3) % 16, (int)(bytes + 21) & 15);
}
int main() {
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
