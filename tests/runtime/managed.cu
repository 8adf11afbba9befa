// Managed memory, which the host and kernels use through one pointer.
#include <doctest/doctest.h>

namespace {

__managed__ int managed_total = 5;
__device__ __managed__ int managed_table[4];

__global__ void gather(int* values) {
  atomicAdd(&managed_total, values[threadIdx.x]);
  values[threadIdx.x] = managed_table[threadIdx.x] + 1;
}

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  REQUIRE(cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess);
  return attributes.type;
}

}  // namespace

TEST_CASE("managed allocations and symbols are shared with the host") {
  int* values = nullptr;
  REQUIRE(cudaMallocManaged(&values, 4 * sizeof(int)) == cudaSuccess);
  for (int i = 0; i < 4; ++i) {
    values[i] = i + 1;
    managed_table[i] = 10 * i;
  }
  CHECK(type_of(values + 1) == cudaMemoryTypeManaged);
  CHECK(type_of(&managed_total) == cudaMemoryTypeManaged);

  // CUDA 12's form, then CUDA 13's.
  CHECK(cudaMemPrefetchAsync(values, 4 * sizeof(int), 0, nullptr) == cudaSuccess);
  CHECK(cudaMemPrefetchAsync(values, 4 * sizeof(int), cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0) == cudaSuccess);
  gather<<<1, 4>>>(values);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(managed_total == 15);
  CHECK(values[3] == 31);

  int copy = 0;
  CHECK(cudaMemcpyFromSymbol(&copy, managed_total, sizeof copy) == cudaSuccess);
  CHECK(copy == 15);
  CHECK(cudaFree(values) == cudaSuccess);
}

TEST_CASE("a batch of prefetches gives each run its location, which can be read back in parts") {
  char* blocks[3] = {};
  for (char*& block : blocks) REQUIRE(cudaMallocManaged(&block, 64) == cudaSuccess);
  size_t sizes[] = {64, 64, 64}, firsts[] = {0, 2};
  cudaMemLocation locations[] = {{cudaMemLocationTypeDevice, 0}, {cudaMemLocationTypeHost, 0}};
  CHECK(cudaMemPrefetchBatchAsync(blocks, sizes, 3, locations, firsts, 2, 0, cudaStreamPerThread) == cudaSuccess);

  cudaMemRangeAttribute attributes[] = {cudaMemRangeAttributeLastPrefetchLocationType,
                                        cudaMemRangeAttributePreferredLocationType};
  int prefetched = -1, preferred = -1;
  void* answers[] = {&prefetched, &preferred};
  size_t answer_bytes[] = {sizeof(int), sizeof(int)};
  for (int i = 0; i < 3; ++i) {
    CHECK(cudaMemRangeGetAttributes(answers, answer_bytes, attributes, 2, blocks[i], 64) == cudaSuccess);
    CHECK(prefetched == locations[i / 2].type);
    CHECK(preferred == cudaMemLocationTypeInvalid);
  }

  void* first = blocks[0];
  CHECK(cudaMemDiscardBatchAsync(&first, sizes, 1, 0, cudaStreamPerThread) == cudaSuccess);
  ++sizes[0];
  CHECK(cudaMemDiscardBatchAsync(&first, sizes, 1, 0, cudaStreamPerThread) == cudaErrorInvalidValue);
  cudaGetLastError();
  for (char* block : blocks) CHECK(cudaFree(block) == cudaSuccess);
}
