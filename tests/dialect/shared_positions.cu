// __shared__ at namespace scope, in templates and members, after the type, and with static, volatile and __device__.
#include <cstdio>

namespace store {
__shared__ int outer[2];
}
__device__ __shared__ int both;
template <int Tag>
__device__ int& slot() {
  static __shared__ int value;
  return value;
}
struct Scratch {
  __device__ static volatile int& get() {
    volatile int __shared__ value;
    return value;
  }
};
__global__ void show() {
  float __shared__ first, second[2];
  if (threadIdx.x == 1)
    store::outer[1] = 1, both = 2, slot<0>() = 3, slot<1>() = 4, Scratch::get() = 5, first = 6, second[1] = 7;
  __syncthreads();
  if (threadIdx.x == 0)
    printf("%d %d %d %d %d %g %g\n", store::outer[1], both, slot<0>(), slot<1>(), Scratch::get(), first, second[1]);
}
int main() {
  show<<<1, 2>>>();
  return cudaDeviceSynchronize();
}
