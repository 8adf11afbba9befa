// A member template of a dependent type called without the keyword `template`.
#include <cstdio>

template <class T>
struct Tile {
  template <int Factor>
  __host__ __device__ T scaled(T x) const {
    return Factor * x;
  }
};
template <class T>
__global__ void show(T x) {
  Tile<T> tile;
  printf("%d\n", tile.scaled<3>(x));
}
int main() {
  show<<<1, 1>>>(14);
  return cudaDeviceSynchronize();
}
