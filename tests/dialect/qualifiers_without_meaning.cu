// Execution spaces on typedefs, types and defaulted members, where they mean nothing.
#include <cstdio>

typedef __device__ int Word;
struct Cell {
  __host__ __device__ Cell() = default;
  __device__ Cell(const Cell&) = default;
  int value;
};
__device__ struct Point {
  int x;
};
__device__ int first(const int* __restrict__ values) { return values[0]; }
__global__ void show(Cell cell) {
  Word word = cell.value;
  printf("%d %d\n", first(&word), Point{2}.x);
}
int main() {
  Cell cell;
  cell.value = 4;
  Cell copy(cell);
  show<<<1, 1>>>(copy);
  return cudaDeviceSynchronize();
}
