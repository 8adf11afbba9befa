// Dynamic parallelism. Build with -rdc=true.
#include <cstdio>

__global__ void split(int* cells, int* launches, int count, int depth) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) cells[i] = cells[i] * 3 + depth;
  __syncthreads();
  if (threadIdx.x >= 2 || count <= 16) return;
  atomicAdd(launches, 1);
  const int left = count / 3;
  split<<<1, 32, 0, cudaStreamFireAndForget>>>(cells + threadIdx.x * left, launches, threadIdx.x ? count - left : left,
                                               depth + 1);
}

__global__ void total(const int* cells, int count, int* sum) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) atomicAdd(sum, cells[i] % 1000);
}

__global__ void parent(int* cells, int count, int* results) {
  split<<<1, 64>>>(cells, results, count, 1);
  total<<<1, 64, 0, cudaStreamTailLaunch>>>(cells, count, results + 1);
}

int main() {
  int *cells, *results, host[2];
  cudaMalloc(&cells, 4000), cudaMalloc(&results, sizeof host);
  cudaMemset(cells, 0, 4000), cudaMemset(results, 0, sizeof host);
  parent<<<1, 1>>>(cells, 1000, results);
  const cudaError_t status = cudaMemcpy(host, results, sizeof host, cudaMemcpyDeviceToHost);
  std::printf("%s launches %d sum %d\n", cudaGetErrorName(status), host[0], host[1]);
}
