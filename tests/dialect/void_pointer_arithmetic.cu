// Arithmetic on a pointer to void, on both sides.
#include <cstdio>

__global__ void show(void* bytes) { printf("%d\n", *(int*)(bytes + 4)); }
int main() {
  const int values[] = {1, 2, 3};
  void* bytes;
  cudaMalloc(&bytes, sizeof values);
  cudaMemcpy(bytes, values, sizeof values, cudaMemcpyHostToDevice);
  show<<<1, 1>>>(bytes + 4);
  return cudaFree(bytes);
}
