// Constants that do not fit their type, in braces in device code.
#include <cstdio>

__global__ void show() {
  const int masks[] = {0x80000000, 0xffffffff};
  const char bytes[] = {0xff, 0x80};
  printf("%d %d %d\n", masks[1], bytes[0], bytes[1]);
}
int main() {
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
