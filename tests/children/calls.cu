// The runtime's calls in device code, and its errors.
#include "support.hpp"

__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void opted_in() {}
__global__ void count(int* counter) { atomicAdd(counter, 1); }

__device__ __noinline__ void report(const char* call, cudaError_t status) {
  const cudaError_t last = cudaGetLastError();
  printf("%s: %s%s\n", call, cudaGetErrorName(status), last == status ? "" : ", which is not the last error");
}

#define SHOW(...) report(#__VA_ARGS__, __VA_ARGS__)
#define SHOW_LAUNCH(...) report(#__VA_ARGS__, (__VA_ARGS__, cudaPeekAtLastError()))

__global__ void launch_badly() {
  SHOW_LAUNCH(nothing<<<0, 1>>>());
  SHOW_LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
  SHOW_LAUNCH(nothing<<<1, 1025>>>());
  SHOW_LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
  SHOW_LAUNCH(nothing<<<1, 1, 49152>>>());
  SHOW_LAUNCH(nothing<<<1, 1, 49153>>>());
  SHOW_LAUNCH(opted_in<<<1, 1, 60000>>>());
  SHOW_LAUNCH(bounded<<<1, 65>>>());
  nothing<<<1, 0>>>();
  SHOW_LAUNCH(nothing<<<1, 1>>>());
  printf("%s\n", cudaGetErrorString(cudaErrorInvalidValue));
}

__global__ void call_badly(char* bytes) {
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  void* block = nullptr;
  int value = 0;
  SHOW(cudaStreamCreateWithFlags(&stream, 2));
  SHOW(cudaStreamDestroy(cudaStreamTailLaunch));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventDefault));
  SHOW(cudaEventRecord(event));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  SHOW(cudaEventRecord(event, cudaStreamTailLaunch));
  SHOW(cudaStreamWaitEvent(cudaStreamFireAndForget, event));
  SHOW(cudaMemcpyAsync(bytes, bytes + 32, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DAsync(bytes, 4, bytes + 32, 8, 8, 2, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemset2DAsync(bytes, 4, 0, 8, 2));
  SHOW(cudaMemsetAsync(nullptr, 0, 4));
  SHOW(cudaMalloc(&block, 0));
  SHOW(cudaMalloc(&block, size_t{1} << 60));
  SHOW(cudaGetDevice(nullptr));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, -1));
}

__global__ void keep_own_errors(int* wrong) {
  const bool fails = (blockIdx.x + threadIdx.x) % 3 == 0;
  if (fails) nothing<<<0, 1>>>();
  __syncthreads();
  if (cudaGetLastError() != (fails ? cudaErrorInvalidConfiguration : cudaSuccess)) atomicAdd(wrong, 1);
}

__host__ __device__ void ask(int* answers, const void* kernel) {
  cudaFuncAttributes attributes{};
  size_t limit = 0;
  cudaGetDevice(answers);
  cudaGetDeviceCount(answers + 1);
  cudaDeviceGetAttribute(answers + 2, cudaDevAttrMultiProcessorCount, 0);
  cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount);
  answers[3] = static_cast<int>(limit);
  cudaFuncGetAttributes(&attributes, kernel);
  answers[4] = attributes.maxThreadsPerBlock;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(answers + 5, kernel, 64, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(answers + 6, kernel, 33, 20000);
}

__global__ void ask_on_device(int* answers) { ask(answers, reinterpret_cast<const void*>(bounded)); }

__global__ void release(void* block) { cudaFree(block); }

__global__ void move_bytes(unsigned char* bytes) {
  unsigned char* block = nullptr;
  cudaMalloc(reinterpret_cast<void**>(&block), 64);
  for (int i = 0; i < 64; ++i) block[i] = static_cast<unsigned char>(i);
  cudaMemsetAsync(block + 8, 0, 8);
  cudaMemcpyAsync(bytes, block + 5, 4, cudaMemcpyDeviceToDevice);
  cudaMemcpy2DAsync(bytes + 4, 3, block + 16, 8, 2, 2, cudaMemcpyDefault);
  cudaMemcpy3DParms box{};
  box.srcPtr = {block + 16, 4, 4, 3};
  box.srcPos = {1, 1, 1};
  box.dstPtr = {bytes + 20, 2, 2, 2};
  box.extent = {2, 2, 2};
  box.kind = cudaMemcpyDeviceToDevice;
  cudaMemcpy3DAsync(&box);
  release<<<1, 1, 0, cudaStreamTailLaunch>>>(block);
}

__global__ void launch_many(int* results, bool are_tails) {
  for (int i = 0; i < 100; ++i) count<<<1, 1, 0, are_tails ? cudaStreamTailLaunch : nullptr>>>(results);
  results[1] = cudaGetLastError();
}

__global__ void nest(int* results, bool are_tails) {
  if (++results[0] < 100) nest<<<1, 1, 0, are_tails ? cudaStreamTailLaunch : nullptr>>>(results, are_tails);
  if (const cudaError_t error = cudaGetLastError()) results[1] = error;
}

static void show_limit(const char* title, void (*kernel)(int*, bool), bool are_tails) {
  const Cells<int> results(2);
  kernel<<<1, 1>>>(results, are_tails);
  results.show(title);
}

int main() {
  const Cells<unsigned char> bytes(28);
  const Cells<char> scratch(64);
  const Cells<int> wrong(1), answers(7);
  keep_own_errors<<<3, 70>>>(wrong);
  wrong.show("threads with another's error");
  std::fflush(stdout);
  cudaFuncSetAttribute(opted_in, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
  launch_badly<<<1, 1>>>();
  call_badly<<<1, 1>>>(scratch);
  std::printf("on the host: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));

  move_bytes<<<1, 1>>>(bytes);
  bytes.show("copies");

  std::vector<int> on_host(7);
  ask(on_host.data(), reinterpret_cast<const void*>(bounded));
  ask_on_device<<<1, 1>>>(answers);
  std::printf("the host's answers: %s, limit %d\n", answers.read() == on_host ? "the same" : "others", on_host[3]);

  cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 40);
  show_limit("tails beyond the limit", launch_many, true);
  show_limit("nested beyond the limit", nest, false);
  show_limit("a chain of tails", nest, true);
}
