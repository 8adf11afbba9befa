// Asynchronous copies of each size, in two batches, with their last bytes filled with zeros.
#include <cuda_pipeline.h>
#include <cstdio>

__device__ __align__(16) int source[4] = {2, 3, 5, 7};
__global__ void show() {
  __shared__ __align__(16) int staged[12];
  for (int& word : staged) word = -1;
  __pipeline_memcpy_async(staged, source, 16, 4);
  __pipeline_commit();
  __pipeline_memcpy_async(staged + 4, source + 2, 8, 4);
  __pipeline_memcpy_async(staged + 6, source, 4, 4);
  __pipeline_memcpy_async(staged + 8, source, 16, 0);
  __pipeline_commit();
  __pipeline_wait_prior(1);
  printf("%d %d\n", staged[2], staged[3]);
  __pipeline_wait_prior(0);
  for (int word : staged) printf(" %d", word);
  printf("\n");
}
int main() {
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
