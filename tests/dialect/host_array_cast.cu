// Host code that g++ takes and clang does not: a cast to a pointer to an array of run-time size, and `register`.
#include <cstdio>
__global__ void nothing() {}
static double corner(void* flat, int nx, int ny) {
  double(*grid)[ny][nx] = (double(*)[ny][nx])flat;
  register double value = grid[0][ny - 1][nx - 1];
  return value;
}
int main() {
  double values[6] = {1, 2, 3, 4, 5, 6};
  nothing<<<1, 1>>>();
  std::printf("%g\n", corner(values, 3, 2));
  return cudaDeviceSynchronize();
}
