// The C-style asynchronous copy to shared memory from <cuda_pipeline.h>.
#include <cuda_pipeline.h>
#include <cstdio>
__device__ int source[4] = {2, 3, 5, 7};
__global__ void show() {
  __shared__ int staged[4];
  __pipeline_memcpy_async(&staged[threadIdx.x], &source[threadIdx.x], sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  if (threadIdx.x == 0) printf("%d %d %d %d\n", staged[0], staged[1], staged[2], staged[3]);
}
int main() {
  show<<<1, 4>>>();
  return cudaDeviceSynchronize();
}
