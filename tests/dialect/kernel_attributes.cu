// __grid_constant__, __launch_bounds__ in each position, __maxnreg__ and the inlining hints.
#include <cstdio>

struct Table {
  int words[4];
};
__device__ __inline_hint__ int second(const Table* table) { return table->words[1]; }
__device__ __forceinline__ int third(const Table& table) { return table.words[2]; }
__attribute__((noinline)) __device__ int fourth(const Table& table) { return table.words[3]; }
__global__ void __launch_bounds__(32, 2) by_address(const __grid_constant__ Table table) {
  printf("%d %d %d\n", second(&table), third(table), fourth(table));
}
template <int Threads>
__launch_bounds__(2 * Threads) static __global__ void bounded() {
  printf("%d\n", Threads);
}
void __global__ __maxnreg__(32) few_registers() { printf("few\n"); }
int main() {
  by_address<<<1, 1>>>({{1, 2, 3, 4}});
  bounded<16><<<1, 1>>>();
  few_registers<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
