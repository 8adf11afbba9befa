// Kernels that use each kind of thing that lies outside them in their file.
#include <cstdio>
#include <initializer_list>
#include <new>

__device__ int counter;
__constant__ int factor;
__device__ const int primes[] = {2, 3, 5, 7};

struct Shape {
  __device__ virtual int sides() const { return 4; }
};
using Function = int (*)(int);
struct Results {
  int sums[64];
  const int* table;
  Function function;
  alignas(Shape) char shape[sizeof(Shape)];
};

__device__ int twice(int x) { return 2 * x; }

__device__ int deep_sum(int n) {
  __shared__ int seen[64];
  seen[threadIdx.x] = n;
  return n < 2 ? n : deep_sum(n - 1) + deep_sum(n - 2) + seen[threadIdx.x] * 0;
}

__global__ void fill(Results* results) {
  atomicAdd(&counter, 1);
  results->sums[threadIdx.x] = twice(primes[threadIdx.x % 4]) * factor + deep_sum(static_cast<int>(threadIdx.x % 8));
  if (threadIdx.x != 0) return;
  results->table = primes;
  results->function = twice;
  new (results->shape) Shape;
}

// It calls through pointers, so it runs the code that the build made.
__global__ void show(const Results* results) {
  printf("%d threads; sums %d %d; the same table %d and function %d; %d, %d sides\n", counter, results->sums[1],
         results->sums[63], results->table == primes, results->function == twice, results->function(21),
         reinterpret_cast<const Shape*>(results->shape)->sides());
}

__global__ void add_up(int width) {
  __shared__ unsigned sums[2];
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  unsigned sum = thread;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  sums[thread / 32] = sum;
  __syncthreads();
  if (thread == 0) printf("rows of %d: %u %u\n", width, sums[0], sums[1]);
}

int main() {
  Results* results = nullptr;
  const int ten = 10;
  cudaMalloc(&results, sizeof(Results));
  cudaMemcpyToSymbol(factor, &ten, sizeof ten);
  fill<<<1, 64>>>(results);
  show<<<1, 2>>>(results);
  for (const int width : {32, 64, 16}) add_up<<<1, dim3(width, 64 / width)>>>(width);

  // A graph is the first to need the layout for these.
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  for (const int width : {4, 2}) add_up<<<1, dim3(width, 64 / width), 0, cudaStreamPerThread>>>(width);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, nullptr);
  return cudaDeviceSynchronize();
}
