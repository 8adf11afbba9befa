// Designated initialisers before C++20: with gaps, mixed with plain ones, for arrays, and in GNU's old spelling.
#include <cstdio>

struct Options {
  int width, height, depth;
  float scale;
};
__global__ void show(Options a, Options b) {
  const Options c = {.height = int(blockDim.x), .scale = b.depth};
  printf("%d %d %d %g, %d %d, %d %g\n", a.width, a.height, a.depth, a.scale, b.width, b.depth, c.height, c.scale);
}
int main() {
  const int table[3] = {[0] = 5, [1] = 6};
  const Options old = {width : 1, height : 2, depth : 3};
  show<<<1, 1>>>({.width = table[1], 7, .scale = 0.5}, old);
  return cudaDeviceSynchronize();
}
