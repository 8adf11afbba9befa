// A template reads a member of a struct that is completed only after the template, before its use.
#include <cstdio>
struct Cell;
template <int Factor>
__device__ int scaled(const Cell* c) {
  return Factor * c->mass;
}
struct Cell {
  int mass;
};
__global__ void show(Cell c) { printf("%d\n", scaled<6>(&c)); }
int main() {
  show<<<1, 1>>>(Cell{7});
  return cudaDeviceSynchronize();
}
