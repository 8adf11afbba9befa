// __shared__ objects whose constructors are for the host, or that have default member initialisers or destructors.
#include <cstdio>

struct Empty {
  Empty() {}
  int value;
};
struct Defaulted {
  int value = 5;
};
struct Destroyed {
  __device__ ~Destroyed() { value = 0; }
  int value;
};
__global__ void show() {
  __shared__ Empty empty;
  __shared__ Defaulted defaulted;
  __shared__ Destroyed destroyed;
  if (threadIdx.x == 1) empty.value = 1, defaulted.value = 2, destroyed.value = 3;
  __syncthreads();
  if (threadIdx.x == 0) printf("%d %d %d\n", empty.value, defaulted.value, destroyed.value);
}
int main() {
  show<<<1, 2>>>();
  return cudaDeviceSynchronize();
}
