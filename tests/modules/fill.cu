// The loader's kernel, with memory of each kind.
__constant__ const int steps[4] = {1, 2, 3, 4};
static __device__ int base = 100;
__managed__ int launches = 6;

extern "C" __global__ void fill(int* numbers) {
  __shared__ int tile[4];
  tile[threadIdx.x] = base + steps[threadIdx.x];
  __syncthreads();
  numbers[threadIdx.x] = tile[3 - threadIdx.x];
  if (threadIdx.x == 0) ++launches;
}
