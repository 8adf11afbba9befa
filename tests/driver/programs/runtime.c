// The runtime API from C. Fails with the number of the first line that is wrong.
#include <cuda.h>
#include <cuda_runtime.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <string.h>

#define EXPECT(condition) \
  if (!(condition)) return __LINE__

int main(void) {
  const float4 sent = make_float4(1, 2, 3, 4);
  float4 received = make_float4(0, 0, 0, 0);
  const enum cudaMemcpyKind back = cudaMemcpyDeviceToHost;
  struct cudaDeviceProp properties;
  cudaStream_t stream;
  cudaEvent_t event;
  void* memory;

  EXPECT(__alignof__(float4) == 16 && sizeof(short3) == 6 && make_cudaExtent(1, 2, 3).depth == 3);
  EXPECT(cudaGetDeviceProperties(&properties, 0) == cudaSuccess && properties.warpSize == 32);
  EXPECT(cudaStreamCreate(&stream) == cudaSuccess && cudaEventCreate(&event) == cudaSuccess);
  EXPECT(cudaMalloc(&memory, sizeof sent) == cudaSuccess);
  EXPECT(cudaMemcpy(memory, &sent, sizeof sent, cudaMemcpyHostToDevice) == cudaSuccess);
  EXPECT(cudaMemcpyAsync(&received, memory, sizeof sent, back, stream) == cudaSuccess);
  EXPECT(cudaEventRecord(event, stream) == cudaSuccess && cudaEventSynchronize(event) == cudaSuccess);
  EXPECT(received.x == 1 && received.w == 4 && cudaFree(memory) == cudaSuccess);
  EXPECT(cudaSetDevice(-1) == cudaErrorInvalidDevice);
  EXPECT(strcmp(cudaGetErrorName(cudaGetLastError()), "cudaErrorInvalidDevice") == 0);
  return 0;
}
