// #pragma unroll with a count that is zero, negative, a constant, an expression or in parentheses.
#include <cstdio>

constexpr int factor = 2;
template <int Count>
__global__ void show(int n) {
  int sum = 0;
#pragma unroll 0
  for (int i = 0; i < n; ++i) sum += 1;
#pragma unroll - 1
  for (int i = 0; i < n; ++i) sum += 10;
#pragma unroll factor
  for (int i = 0; i < n; ++i) sum += 100;
#pragma unroll(Count / 8)
  for (int i = 0; i < n; ++i) sum += 1000;
#pragma unroll Count + 1
  while (n-- > 0) sum += 10000;
  printf("%d\n", sum);
}
int main() {
  show<4><<<1, 1>>>(3);
  return cudaDeviceSynchronize();
}
