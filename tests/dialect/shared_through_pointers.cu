// Tables of pointers to __shared__ arrays, and lambdas that use such arrays without copying them.
#include <cstdio>

__global__ void show() {
  __shared__ int front[2], back[2];
  __shared__ int* current;
  int* const buffers[] = {front, back};
  const auto by_value = [=](int i, int x) { front[i] = x; };
  const auto uncaptured = [](int i, int x) { back[i] = x; };
  by_value(threadIdx.x, 10 * blockIdx.x + threadIdx.x);
  uncaptured(threadIdx.x, 100 + blockIdx.x);
  if (threadIdx.x == 1) current = buffers[1];
  __syncthreads();
  if (threadIdx.x == 0 && blockIdx.x == 2) printf("%d %d %d\n", buffers[0][1], buffers[threadIdx.x + 1][1], current[1]);
}
int main() {
  show<<<3, 2>>>();
  return cudaDeviceSynchronize();
}
