// Volumes, memory pools and occupancy, as CUDA documents them.
#include <cuda_profiler_api.h>
#include <doctest/doctest.h>

#include <cstdint>
#include <numeric>
#include <vector>

namespace {

void ok(cudaError_t error) { REQUIRE(error == cudaSuccess); }

// Also clears the last error.
cudaError_t refusal(cudaError_t error) {
  CHECK(cudaGetLastError() == error);
  return error;
}

uint64_t size_of(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  uint64_t value = 1;
  ok(cudaMemPoolGetAttribute(pool, attribute, &value));
  return value;
}

struct TooMuchPast64Threads {
  __host__ __device__ size_t operator()(int threads) const { return threads > 64 ? size_t{1} << 20 : 0; }
};

__global__ void __launch_bounds__(256) number(int* values) { values[threadIdx.x] = static_cast<int>(threadIdx.x); }

}  // namespace

TEST_CASE("a 3-D copy moves a box between volumes of different pitches") {
  std::vector<char> host(5 * 4 * 3);
  std::iota(host.begin(), host.end(), 0);
  cudaPitchedPtr volume{};
  ok(cudaMalloc3D(&volume, make_cudaExtent(6, 5, 4)));
  ok(cudaMemset3D(volume, 100, make_cudaExtent(6, 5, 4)));
  ok(cudaMemset3DAsync(volume, 101, make_cudaExtent(1, 2, 2)));

  cudaMemcpy3DParms in{};
  in.srcPtr = make_cudaPitchedPtr(host.data(), 5, 5, 4);
  in.srcPos = make_cudaPos(2, 1, 1);
  in.dstPtr = volume;
  in.dstPos = make_cudaPos(1, 3, 2);
  in.extent = make_cudaExtent(3, 2, 2);
  in.kind = cudaMemcpyHostToDevice;
  ok(cudaMemcpy3DAsync(&in));

  std::vector<char> found(6 * 5 * 4), expected;
  cudaMemcpy3DParms out{};
  out.srcPtr = volume;
  out.dstPtr = make_cudaPitchedPtr(found.data(), 6, 6, 5);
  out.extent = make_cudaExtent(6, 5, 4);
  out.kind = cudaMemcpyDefault;
  ok(cudaMemcpy3D(&out));
  for (int i = 0; i < 6 * 5 * 4; ++i) {
    const int x = i % 6, y = i / 6 % 5, z = i / 30;
    const int background = x < 1 && y < 2 && z < 2 ? 101 : 100;
    expected.push_back(x >= 1 && x < 4 && y >= 3 && z >= 2 ? (z - 1) * 20 + (y - 2) * 5 + x + 1 : background);
  }
  CHECK(found == expected);

  in.dstPos.z = 3;
  CHECK(refusal(cudaMemcpy3D(&in)) == cudaErrorInvalidValue);
  CHECK(refusal(cudaMemcpy3D(nullptr)) == cudaErrorInvalidValue);
  ok(cudaFree(volume.ptr));
}

TEST_CASE("memory is allocated, used and freed in a stream's order") {
  cudaStream_t stream = nullptr;
  ok(cudaStreamCreate(&stream));
  int *values = nullptr, *plain = nullptr, last = 0;
  ok(cudaMalloc(&plain, sizeof(int)));
  ok(cudaMallocAsync(&values, 64 * sizeof(int), stream));
  number<<<1, 64, 0, stream>>>(values);
  ok(cudaMemcpyAsync(plain, values + 63, sizeof(int), cudaMemcpyDeviceToDevice, stream));
  ok(cudaFreeAsync(values, stream));
  ok(cudaMemcpyAsync(&last, plain, sizeof(int), cudaMemcpyDeviceToHost, stream));
  ok(cudaFreeAsync(plain, stream));
  ok(cudaStreamSynchronize(stream));
  CHECK(last == 63);
  CHECK(refusal(cudaMallocAsync(&values, size_t{1} << 60, stream)) == cudaErrorMemoryAllocation);
  ok(cudaStreamDestroy(stream));
}

TEST_CASE("a pool keeps freed memory up to its threshold, until it is trimmed") {
  constexpr size_t bytes = size_t{1} << 20;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool = nullptr, current = nullptr, standard = nullptr;
  ok(cudaMemPoolCreate(&pool, &properties));
  ok(cudaDeviceSetMemPool(0, pool));
  for (uint64_t threshold : {uint64_t{0}, UINT64_MAX}) {
    ok(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    char* block = nullptr;
    ok(cudaMallocAsync(&block, bytes, nullptr));
    CHECK(size_of(pool, cudaMemPoolAttrUsedMemCurrent) == bytes);
    ok(cudaFreeAsync(block, nullptr));
    ok(cudaDeviceSynchronize());
    CHECK(size_of(pool, cudaMemPoolAttrUsedMemCurrent) == 0);
    CHECK((size_of(pool, cudaMemPoolAttrReservedMemCurrent) >= bytes) == (threshold != 0));
  }
  CHECK(size_of(pool, cudaMemPoolAttrUsedMemHigh) == bytes);
  ok(cudaMemPoolTrimTo(pool, bytes / 2));
  CHECK(size_of(pool, cudaMemPoolAttrReservedMemCurrent) >= bytes / 2);
  ok(cudaMemPoolTrimTo(pool, 0));
  CHECK(size_of(pool, cudaMemPoolAttrReservedMemCurrent) == 0);

  // A block outlives its pool, whose place the default pool takes.
  char* survivor = nullptr;
  ok(cudaMallocFromPoolAsync(&survivor, bytes, pool, nullptr));
  ok(cudaMemPoolDestroy(pool));
  ok(cudaMemset(survivor, 0, bytes));
  ok(cudaDeviceSynchronize());  // cudaFree does not wait for a pool's block.
  ok(cudaFree(survivor));
  ok(cudaDeviceGetMemPool(&current, 0));
  ok(cudaDeviceGetDefaultMemPool(&standard, 0));
  CHECK(current == standard);
  CHECK(refusal(cudaMemPoolDestroy(standard)) == cudaErrorInvalidValue);
}

TEST_CASE("a buffer that keeps growing does not leave a block of each size in its pool") {
  constexpr size_t step = size_t{64} << 10, largest = 200 * step;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool = nullptr;
  ok(cudaMemPoolCreate(&pool, &properties));
  for (size_t bytes = step; bytes <= largest; bytes += step) {
    char* block = nullptr;
    ok(cudaMallocFromPoolAsync(&block, bytes, pool, nullptr));
    ok(cudaMemsetAsync(block + bytes - 4, 1, 4, nullptr));
    ok(cudaFreeAsync(block, nullptr));
  }
  CHECK(size_of(pool, cudaMemPoolAttrUsedMemHigh) == largest);
  CHECK(size_of(pool, cudaMemPoolAttrReservedMemHigh) <= 3 * largest);
  ok(cudaDeviceSynchronize());
  ok(cudaMemPoolDestroy(pool));
}

TEST_CASE("occupancy agrees with the device's properties and the kernel's bounds") {
  cudaDeviceProp device{};
  ok(cudaGetDeviceProperties(&device, 0));
  int grid = 0, block = 0, resident = 0;
  ok(cudaOccupancyMaxPotentialBlockSize(&grid, &block, number));
  REQUIRE((block > 0 && block <= 256));
  ok(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, number, block, 0));
  CHECK((resident >= 1 && resident <= device.maxBlocksPerMultiProcessor));
  CHECK(resident * block <= device.maxThreadsPerMultiProcessor);
  CHECK(grid == resident * device.multiProcessorCount);

  ok(cudaOccupancyMaxPotentialBlockSizeWithFlags(&grid, &block, number, 0, 100, cudaOccupancyDefault));
  CHECK((block > 0 && block <= 100));
  const TooMuchPast64Threads shared_bytes;
  ok(cudaOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &block, number, shared_bytes));
  CHECK(block == 64);
  CHECK(cudaOccupancyMaxPotentialBlockSizeVariableSMem(nullptr, &block, number, shared_bytes) == cudaErrorInvalidValue);
  cudaGetLastError();
}

TEST_CASE("a stream takes a hint for the cache, and the helpers of NVIDIA's samples see the runtime") {
#if !defined(__CUDA_RUNTIME_H__) || !defined(__DRIVER_TYPES_H__)
  FAIL("helper_cuda.h would leave out checkCudaErrors");
#endif
  cudaStream_t stream = nullptr;
  ok(cudaStreamCreate(&stream));
  const cudaStreamAttrValue no_window{};
  ok(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &no_window));
  ok(cudaCtxResetPersistingL2Cache());
  ok(cudaStreamDestroy(stream));
}

TEST_CASE("an event is recorded with flags, between the profiler's marks") {
  cudaEvent_t event = nullptr;
  ok(cudaEventCreate(&event));
  ok(cudaProfilerStart());
  ok(cudaEventRecordWithFlags(event, nullptr, cudaEventRecordDefault));
  ok(cudaProfilerStop());
  ok(cudaEventSynchronize(event));
  float milliseconds = 1;
  ok(cudaEventElapsedTime(&milliseconds, event, event));
  CHECK(refusal(cudaEventRecordWithFlags(event, nullptr, 64)) == cudaErrorInvalidValue);
  ok(cudaEventDestroy(event));
}
