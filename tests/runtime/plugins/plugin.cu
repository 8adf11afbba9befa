// A library with a kernel and a variable of its own.
__constant__ int amount;

__global__ void add(int* value) {
  __shared__ int staged[8192];
  staged[threadIdx.x] = amount;
  __syncthreads();
  if (threadIdx.x == 0) *value += staged[31];
}

__global__ void add_slowly(int* value, int steps) {
  float x = 0;
  for (int i = 0; i < steps; ++i) x = x * .5F + 1;
  *value += x > 0 ? 1 : 0;
}

#pragma GCC visibility push(default)

extern "C" void queue_additions(int* value, int count) {
  for (int i = 0; i < count; ++i) add_slowly<<<1, 1>>>(value, 5000000);
}

// Works on the caller's memory, after what the caller has queued.
extern "C" int add_one(int* value, cudaStream_t stream) {
  const int one = 1;
  cudaMemcpyToSymbolAsync(amount, &one, sizeof one);
  add<<<1, 32>>>(value);
  cudaStreamSynchronize(stream);
  return cudaGetLastError();
}

extern "C" int* make_zero() {
  int* value = nullptr;
  cudaMalloc(&value, sizeof *value);
  cudaMemset(value, 0, sizeof *value);
  return value;
}

extern "C" int value_of(const int* value) {
  int result = -1;
  cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost);
  return result;
}

#pragma GCC visibility pop
