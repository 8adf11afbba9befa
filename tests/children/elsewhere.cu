#include "elsewhere.hpp"

__global__ void store(int* cell, int value);

static __global__ void own(int* cell) { asm("mov.s32 %0, 2;" : "=r"(*cell)); }

__global__ void double_elsewhere(int* cell, int value) { store<<<1, 1>>>(cell, 2 * value); }

__device__ void launch_elsewhere(int* cells) {
  own<<<1, 1>>>(cells);
  store<<<1, 1>>>(cells + 1, 3);
  double_elsewhere<<<1, 1>>>(cells + 2, 2);
}
