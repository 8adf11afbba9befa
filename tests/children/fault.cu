// A grandchild's fault reaches the host, and the work that follows it does not run.
#include "support.hpp"

__global__ void fail(int depth) {
  if (depth == 0) __trap();
  fail<<<2, 1>>>(depth - 1);
}

__global__ void mark(int* flag) { *flag = 1; }

__global__ void parent(int* flag) {
  fail<<<1, 1>>>(1);
  mark<<<1, 1, 0, cudaStreamTailLaunch>>>(flag);
}

int main() {
  int* flag = nullptr;
  cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocMapped);
  *flag = 0;
  parent<<<1, 1>>>(flag);
  const cudaError_t status = cudaDeviceSynchronize();
  std::printf("%s, flag %d\n", cudaGetErrorName(status), *flag);
}
