// Addresses of device functions in tables, in template arguments named by the host, and copied through the host.
#include <cstdio>

using Operation = int (*)(int);
__device__ int increment(int x) { return x + 1; }
__host__ __device__ int square(int x) { return x * x; }
__device__ Operation table[] = {increment, square};
__constant__ Operation chosen = square;
template <Operation Fixed>
__global__ void show(Operation passed, int index) {
  printf("%d %d %d %d\n", Fixed(5), passed(6), table[index](7), passed == table[1]);
}
int main() {
  Operation copied;
  cudaMemcpyFromSymbol(&copied, chosen, sizeof copied);
  show<increment><<<1, 1>>>(copied, 0);
  return cudaDeviceSynchronize();
}
