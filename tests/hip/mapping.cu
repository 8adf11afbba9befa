// What the mapping adds to ROCm's answers, beyond what the recorded cases show.
#include <doctest/doctest.h>

#include <cstdint>
#include <thread>

// ROCm 5's clang hides a variable in an unnamed namespace from the host.
__device__ int numbers[2] = {1, 2};
__device__ int* second_number = &numbers[1];
__managed__ int shared_with_host = 3;

namespace {

constexpr size_t too_much_shared_memory = 1 << 20;

__global__ void idle() {}
__global__ void __launch_bounds__(96, 2) bounded(int* count) { atomicAdd(count, 1); }
__global__ void add_to_second(int amount) { *second_number += amount + shared_with_host; }

__global__ void fill_shared(int* last, size_t count) {
  extern __shared__ int words[];
  words[count - 1] = 7;
  __syncthreads();
  *last = words[count - 1];
}

// Also clears the last error.
cudaError_t refusal(cudaError_t error) {
  CHECK(cudaGetLastError() == error);
  return error;
}

cudaDeviceProp properties() {
  cudaDeviceProp found{};
  REQUIRE(cudaGetDeviceProperties(&found, 0) == cudaSuccess);
  return found;
}

int attribute(cudaDeviceAttr which) {
  int value = -1;
  REQUIRE(cudaDeviceGetAttribute(&value, which, 0) == cudaSuccess);
  return value;
}

struct PinnedNumber {
  explicit PinnedNumber(unsigned flags = cudaHostAllocDefault) {
    REQUIRE(cudaHostAlloc(&address, sizeof(int), flags) == cudaSuccess);
    *address = 0;
  }
  PinnedNumber(const PinnedNumber&) = delete;
  ~PinnedNumber() { cudaFreeHost(address); }

  int once_done() const {
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    return *address;
  }

  int* address = nullptr;
};

}  // namespace

TEST_CASE("a launch's error outlives what follows, in its own thread") {
  idle<<<1, 1, too_much_shared_memory>>>();
  SUBCASE("a call") { CHECK(cudaSetDevice(0) == cudaSuccess); }
  SUBCASE("a launch") { idle<<<1, 1>>>(); }
  SUBCASE("another thread") {
    std::thread([] { CHECK(cudaGetLastError() == cudaSuccess); }).join();
  }
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE("the error of a direct call of HIP becomes the last error") {
  CHECK(hipSetDevice(999) == hipErrorInvalidDevice);
  CHECK(cudaSetDevice(0) == cudaSuccess);
  CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
}

TEST_CASE("the device is one of compute capability 8.0, with warps of 32") {
  CHECK((properties().major == 8 && properties().minor == 0 && properties().warpSize == 32));
  CHECK(attribute(cudaDevAttrComputeCapabilityMajor) == 8);
  CHECK(attribute(cudaDevAttrComputeCapabilityMinor) == 0);
  CHECK(attribute(cudaDevAttrWarpSize) == 32);
  cudaFuncAttributes kernel{};
  REQUIRE(cudaFuncGetAttributes(&kernel, idle) == cudaSuccess);
  CHECK(kernel.ptxVersion == 80);
}

TEST_CASE("a kernel can opt in to all the shared memory that the device promises") {
  const int bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  CHECK(bytes >= 64 << 10);
  CHECK(properties().sharedMemPerBlockOptin == bytes);
  REQUIRE(cudaFuncSetAttribute(fill_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes) == cudaSuccess);
  const PinnedNumber last;
  fill_shared<<<1, 1, bytes>>>(last.address, bytes / sizeof(int));
  CHECK(last.once_done() == 7);
}

TEST_CASE("the properties promise no shape that a launch refuses") {
  const cudaDeviceProp device = properties();
  for (const dim3 block :
       {dim3(device.maxThreadsDim[0]), dim3(1, device.maxThreadsDim[1]), dim3(1, 1, device.maxThreadsDim[2])}) {
    CHECK(cudaLaunchKernel(idle, 1, block, nullptr) == cudaSuccess);
  }
  CHECK(cudaLaunchKernel(idle, dim3(1, device.maxGridSize[1]), 1, nullptr) == cudaSuccess);
  CHECK(cudaLaunchKernel(idle, dim3(1, 1, device.maxGridSize[2]), 1, nullptr) == cudaSuccess);
  CHECK(int64_t{device.maxGridSize[0]} * device.maxThreadsDim[0] <= UINT32_MAX);
  CHECK(attribute(cudaDevAttrMaxGridDimY) == device.maxGridSize[1]);
  CHECK(attribute(cudaDevAttrMaxBlockDimZ) == device.maxThreadsDim[2]);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

TEST_CASE("a launch past the kernel's bound, or past 32 bits of threads, is refused") {
  const PinnedNumber count;
  bounded<<<1, 97>>>(count.address);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  // ROCm would keep the low 32 bits, which are one block's.
  bounded<<<(1 << 26) + 1, 64>>>(count.address);
  CHECK(cudaGetLastError() == cudaErrorInvalidConfiguration);
  CHECK(count.once_done() == 0);
}

TEST_CASE("the best block size is within the kernel's bound") {
  int grid = 0, block = 0, resident = 1;
  REQUIRE(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded) == cudaSuccess);
  const PinnedNumber count;
  bounded<<<1, block>>>(count.address);
  CHECK((block > 0 && block <= 96 && count.once_done() == block));
  REQUIRE(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, bounded, 128, 0) == cudaSuccess);
  CHECK(resident == 0);
}

TEST_CASE("a symbol is copied with cudaMemcpyDefault, and a managed one too") {
  int value = 5;
  CHECK(cudaMemcpyToSymbol(numbers, &value, sizeof value, 4, cudaMemcpyDefault) == cudaSuccess);
  value = 20;
  CHECK(cudaMemcpyToSymbolAsync(shared_with_host, &value, sizeof value, 0, cudaMemcpyDefault) == cudaSuccess);
  add_to_second<<<1, 1>>>(100);
  CHECK(cudaMemcpyFromSymbol(&value, numbers, sizeof value, 4, cudaMemcpyDefault) == cudaSuccess);
  CHECK(value == 125);
  CHECK(cudaMemcpyFromSymbol(&value, shared_with_host, sizeof value) == cudaSuccess);
  CHECK(value == 20);
  void* address = nullptr;
  CHECK(cudaGetSymbolAddress(&address, shared_with_host) == cudaSuccess);
  CHECK(address == &shared_with_host);
  CHECK(refusal(cudaFree(address)) == cudaErrorInvalidValue);
  shared_with_host = 3;
}

TEST_CASE("null is freed in a stream, and printf's limit is set") {
  CHECK(cudaFreeAsync(nullptr, nullptr) == cudaSuccess);
  size_t bytes = 0;
  CHECK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 32 << 20) == cudaSuccess);
  CHECK(cudaDeviceGetLimit(&bytes, cudaLimitPrintfFifoSize) == cudaSuccess);
  CHECK(bytes == 32 << 20);
}

TEST_CASE("pinned memory is coherent, whatever its flags") {
  for (const unsigned flags : {cudaHostAllocPortable, cudaHostAllocWriteCombined}) {
    const PinnedNumber number(flags);
    unsigned asked_of_rocm = 0;
    REQUIRE(hipHostGetFlags(&asked_of_rocm, number.address) == hipSuccess);
    // Either flag makes it so, and ROCm 5.2 remembers only the first.
    CHECK((asked_of_rocm & (hipHostMallocMapped | hipHostMallocCoherent)) != 0);
  }
}

TEST_CASE("a reset is counted, and a variable that points to another does so afterwards") {
  const unsigned before = lockstep::detail::hip::count_resets(0);
  add_to_second<<<1, 1>>>(1000);
  REQUIRE(cudaDeviceReset() == cudaSuccess);
  CHECK(lockstep::detail::hip::count_resets(0) == before + 1);
  add_to_second<<<1, 1>>>(10);
  int found[2] = {};
  CHECK(cudaMemcpyFromSymbol(found, numbers, sizeof found) == cudaSuccess);
  CHECK((found[0] == 1 && found[1] == 15));
}
