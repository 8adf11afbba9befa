// A pointer compared with zero by > and <= in device code.
#include <cstdio>

__global__ void show(const int* some, const int* none) { printf("%d %d %d\n", some > 0, none > 0, none <= 0); }
int main() {
  int* some;
  cudaMalloc(&some, sizeof(int));
  show<<<1, 1>>>(some, nullptr);
  return cudaFree(some);
}
