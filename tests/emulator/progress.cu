// Kernels that wait for each other, or for the host.
#include "checked.hpp"
//
#include <hip/hip_cooperative_groups.h>

namespace {

__device__ void await(const int* flag) {
  while (*static_cast<const volatile int*>(flag) == 0) {
  }
}

// Each block waits for the next one.
__global__ void count_down(int* counts) {
  const bool is_last = blockIdx.x + 1 == gridDim.x;
  if (!is_last) await(&counts[blockIdx.x + 1]);
  atomicExch(&counts[blockIdx.x], is_last ? 1 : atomicAdd(&counts[blockIdx.x + 1], 0) + 1);
}

// It writes as it waits, and so looks like work.
__global__ void wait_busily(int* words) {
  if (blockIdx.x + 1 == gridDim.x) atomicExch(&words[0], 1);
  while (atomicAdd(&words[0], 0) == 0) atomicAdd(&words[1], 1);
}

__global__ void relay(int* from, int* to) {
  await(from);
  *static_cast<volatile int*>(to) = *from + 1;
  __threadfence_system();
}

__global__ void rotate(int* words, int steps) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  int value = static_cast<int>(blockIdx.x);
  for (int step = 0; step < steps; ++step) {
    if (threadIdx.x == 0) words[blockIdx.x] = value;
    grid.sync();
    value = words[(blockIdx.x + 1) % gridDim.x];
    grid.sync();
  }
  if (threadIdx.x == 0) words[blockIdx.x] = value;
}

}  // namespace

TEST_CASE("a block waits for a later one, in a grid that only a real die would hold") {
  constexpr int blocks = 200;
  const DeviceWords counts(blocks);
  count_down<<<blocks, 1>>>(counts.get());
  CHECK(counts.read()[0] == blocks);
}

TEST_CASE("blocks that seem to work still let later ones start") {
  const DeviceWords words(2);
  wait_busily<<<40, 1>>>(words.get());
  CHECK(words.read()[0] == 1);
}

TEST_CASE("a kernel waits for one of a later stream, which waits for the host") {
  int* flags = nullptr;
  MUST(hipHostMalloc(&flags, 4 * sizeof(int), hipHostMallocCoherent));
  std::fill_n(flags, 4, 0);
  hipStream_t streams[3];
  for (hipStream_t& stream : streams) MUST(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  for (int i = 2; i >= 0; --i) relay<<<1, 1, 0, streams[i]>>>(flags + i, flags + i + 1);
  CHECK(hipStreamQuery(streams[2]) == hipErrorNotReady);
  __atomic_store_n(flags, 1, __ATOMIC_RELEASE);
  MUST(hipStreamSynchronize(streams[2]));
  CHECK(flags[3] == 4);
  for (hipStream_t stream : streams) MUST(hipStreamDestroy(stream));
  MUST(hipHostFree(flags));
}

TEST_CASE("the largest cooperative grid meets") {
  int units = 0, per_unit = 0, steps = 3;
  MUST(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, 0));
  MUST(hipOccupancyMaxActiveBlocksPerMultiprocessor(&per_unit, rotate, 128, 0));
  const int blocks = units * per_unit;
  REQUIRE(blocks > steps);
  const DeviceWords words(blocks);
  int* pointer = words.get();
  void* arguments[] = {static_cast<void*>(&pointer), &steps};
  MUST(hipLaunchCooperativeKernel(reinterpret_cast<const void*>(rotate), blocks, 128, arguments, 0, nullptr));
  const std::vector<int> found = words.read();
  for (int block = 0; block < blocks; ++block) CHECK(found[block] == (block + steps) % blocks);
}
