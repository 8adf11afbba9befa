// HIP source. On AMD GPUs it sees ROCm as it is, and elsewhere warps of 32.
#include <doctest/doctest.h>
#include <hip/hip_runtime.h>

// ROCm 5's clang hides a variable in an unnamed namespace from the host.
static __device__ int offset;

namespace {

__host__ __device__ int side() {
#ifdef __HIP_DEVICE_COMPILE__
  return 1;
#else
  return 2;
#endif
}

template <class T, int factor>
__global__ void reverse(T* values) {
  HIP_DYNAMIC_SHARED(int, staged)
  staged[hipThreadIdx_x] = values[hipThreadIdx_x];
  __syncthreads();
  values[hipThreadIdx_x] = factor * staged[hipBlockDim_x - 1 - hipThreadIdx_x] + offset;
}

__global__ void warps_and_vectors(int* out) {
  int sum = 1;
  for (int distance = warpSize / 2; distance > 0; distance /= 2) sum += __shfl_down(sum, distance);
  const int voters = __popcll(__ballot(threadIdx.x % 2));
  if (threadIdx.x != 0) return;
  float4 vector = 2.f * (make_float4(1, 2, 3, 4) + make_float4(10, 20, 30, 40));
  vector -= 8.f;
  out[0] = sum;
  out[1] = voters;
  out[2] = static_cast<int>(vector.w) + (make_int2(1, 2) == -make_int2(-1, -2));
  out[3] = side();
}

}  // namespace

TEST_CASE("HIP's runtime and kernel language") {
  hipDeviceProp_t properties;
  hipStream_t stream = nullptr;
  int *host = nullptr, *device = nullptr;
  const size_t bytes = 4 * sizeof(int);
  const int hundred = 100;
  REQUIRE(hipGetDeviceProperties(&properties, 0) == hipSuccess);
  CHECK((properties.arch.hasDoubles && properties.arch.hasWarpShuffle && properties.gcnArchName[0] != 0));
  REQUIRE(hipStreamCreate(&stream) == hipSuccess);
  REQUIRE(hipHostMalloc(&host, bytes) == hipSuccess);
  REQUIRE(hipMalloc(&device, bytes) == hipSuccess);
  REQUIRE(hipMemcpyToSymbol(HIP_SYMBOL(offset), &hundred, sizeof hundred) == hipSuccess);

  for (int i = 0; i < 4; ++i) host[i] = i;
  CHECK(hipMemcpyHtoD(reinterpret_cast<hipDeviceptr_t>(device), host, bytes) == hipSuccess);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(reverse<int, 3>), dim3(1), dim3(4), bytes, stream, device);
  CHECK(hipMemcpy(host, device, bytes, hipMemcpyDeviceToHost) == hipSuccess);
  CHECK(host[0] == 109);
  CHECK(host[3] == 100);

  hipLaunchKernelGGL(warps_and_vectors, 1, 64, 0, nullptr, device);
  CHECK(hipMemcpy(host, device, bytes, hipMemcpyDeviceToHost) == hipSuccess);
  CHECK(host[0] == properties.warpSize);
  CHECK(host[1] == properties.warpSize / 2);
  CHECK(host[2] == 81);
  CHECK(host[3] == 1);
  CHECK(side() == 2);

  CHECK(hipMemsetD32(reinterpret_cast<hipDeviceptr_t>(device), 0x01020304, 3) == hipSuccess);
  CHECK(hipMemcpy(host, device, bytes, hipMemcpyDeviceToHost) == hipSuccess);
  CHECK(host[2] == 0x01020304);
  CHECK(host[3] == 1);

  CHECK(hipFree(device) == hipSuccess);
  CHECK(hipHostFree(host) == hipSuccess);
  CHECK(hipStreamDestroy(stream) == hipSuccess);
}
