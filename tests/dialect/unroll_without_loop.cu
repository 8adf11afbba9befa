// #pragma unroll before what is no loop, and twice before one loop.
#include <cstdio>

__global__ void show(int n) {
#pragma unroll
  int sum = 0;
#pragma unroll 4
  if (n > 0) sum = 100;
#pragma unroll
#pragma unroll 2
  for (int i = 0; i < n; ++i) {
    sum += i;
#pragma unroll
  }
  _Pragma("unroll") printf("%d\n", sum);
}
int main() {
  show<<<1, 1>>>(4);
  return cudaDeviceSynchronize();
}
