// Shifts by the whole width, where no function's body holds them.
#include <cstdio>

template <int Bits>
struct Field {
  unsigned mask = (1u << Bits) - 1;
};
__device__ unsigned beyond = 1u << 32;
__global__ void show() {
  Field<32> field;
  printf("%x %x\n", field.mask, beyond);
}
int main() {
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
