// The addresses of a kernel's own string and table pass through the host to another kernel.
#include <cstdio>

__device__ const char* found_text;
__device__ const int* found_table;
__global__ void find() {
  static const int table[] = {2, 3, 5};
  found_text = "text", found_table = table;
}
__global__ void show(const char* text, const int* table) { printf("%c %d\n", text[1], table[2]); }
int main() {
  const char* text;
  const int* table;
  find<<<1, 1>>>();
  cudaMemcpyFromSymbol(&text, found_text, sizeof text);
  cudaMemcpyFromSymbol(&table, found_table, sizeof table);
  show<<<1, 1>>>(text, table);
  return cudaDeviceSynchronize();
}
