// What an H100 does not confirm. With CUDA 13.0 its kernels' memsets wrote only zeros, it faulted on a kernel's address
// from the host, and it dropped most of the launches of a wide grid.
#include "support.hpp"

__global__ void set(unsigned char* bytes) {
  cudaMemsetAsync(bytes, 0x1ff, 8);
  cudaMemset2DAsync(bytes + 8, 2, 7, 1, 2);
  cudaMemset3DAsync({bytes + 12, 2, 2, 2}, 9, {1, 1, 2});
}

__global__ void count(int* counter, int depth) {
  atomicAdd(counter, 1);
  if (depth > 0) count<<<1, 1>>>(counter, depth - 1);
}

__global__ void launch_given(void (*kernel)(int*, int), int* counter) { kernel<<<1, 1>>>(counter, 0); }

int main() {
  const Cells<unsigned char> bytes(18);
  const Cells<int> counters(2);
  set<<<1, 1>>>(bytes);
  bytes.show("memsets");
  launch_given<<<25, 100>>>(count, counters);
  // These fill ROCm's queue, so the host waits in a launch of the kernel that the children are.
  for (int i = 0; i < 200; ++i) count<<<1, 1>>>(counters + 1, 1);
  counters.show("launches");
}
