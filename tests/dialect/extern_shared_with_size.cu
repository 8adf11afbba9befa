// extern __shared__ on a scalar, a struct and an array of known size.
#include <cstdio>

struct Header {
  int count;
};
__global__ void show() {
  extern __shared__ int scalar;
  extern __shared__ Header header;
  extern __shared__ int sized[4];
  if (threadIdx.x == 1) scalar = 1, header.count = 1, sized[3] = 2;
  __syncthreads();
  if (threadIdx.x == 0) printf("%d %d %d\n", scalar, header.count, sized[3]);
}
int main() {
  show<<<1, 2, 16>>>();
  return cudaDeviceSynchronize();
}
