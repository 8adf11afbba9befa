// The kinds of memory, on three emulated devices.
#include <numeric>

#include "checked.hpp"

__device__ int table[3] = {10, 20, 30};
__device__ int* middle = &table[1];
__constant__ int offset;
__managed__ int shared_with_host = 5;

namespace {

__global__ void read_variables(int* result) {
  *result = *middle + offset;
  shared_with_host *= 2;
}

__global__ void add_index(int* words) { words[threadIdx.x] += static_cast<int>(threadIdx.x); }

__global__ void use_heap(int* sums) {
  const int count = static_cast<int>(threadIdx.x) + 1;
  auto* words = static_cast<volatile int*>(malloc(count * sizeof(int)));
  if (words == nullptr) return;
  for (int i = 0; i < count; ++i) words[i] = i + 1;
  __syncthreads();
  for (int i = 0; i < count; ++i) sums[threadIdx.x] += words[i];
  free(const_cast<int*>(words));
}

std::vector<int> counting(size_t count) {
  std::vector<int> words(count);
  std::iota(words.begin(), words.end(), 0);
  return words;
}

}  // namespace

TEST_CASE("each device has its own variables, with their pointers relocated") {
  for (const int device : {2, 1, 0}) {
    MUST(hipSetDevice(device));
    MUST(hipMemcpyToSymbol(HIP_SYMBOL(offset), &device, sizeof device));
  }
  for (const int device : {2, 1, 0}) {
    MUST(hipSetDevice(device));
    const DeviceWords result(1);
    read_variables<<<1, 1>>>(result.get());
    CHECK(result.read()[0] == 20 + device);
  }
  CHECK(shared_with_host == 40);
}

TEST_CASE("a kernel allocates and frees") {
  const DeviceWords sums(70);
  use_heap<<<1, 70>>>(sums.get());
  const std::vector<int> found = sums.read();
  for (int i = 0; i < 70; ++i) CHECK(found[i] == (i + 1) * (i + 2) / 2);
}

TEST_CASE("copies of any size pass between devices") {
  for (const size_t count : {size_t{3}, size_t{1} << 20}) {
    MUST(hipSetDevice(1));
    const DeviceWords there(count);
    MUST(hipSetDevice(0));
    const DeviceWords here(count);
    MUST(hipMemcpy(here.get(), counting(count).data(), count * sizeof(int), hipMemcpyHostToDevice));
    MUST(hipMemcpyPeer(there.get(), 1, here.get(), 0, count * sizeof(int)));
    MUST(hipDeviceSynchronize());
    CHECK((there.read() == counting(count)));
  }
}

TEST_CASE("a kernel uses its peer's memory") {
  MUST(hipSetDevice(2));
  const DeviceWords there(64);
  MUST(hipSetDevice(0));
  MUST(hipDeviceEnablePeerAccess(2, 0));
  add_index<<<1, 64>>>(there.get());
  MUST(hipDeviceSynchronize());
  CHECK((there.read() == counting(64)));
}

TEST_CASE("registered memory serves kernels and copies, under both of its addresses") {
  std::vector<int> words(1 << 18);
  const size_t bytes = words.size() * sizeof(int);
  MUST(hipHostRegister(words.data(), bytes, hipHostRegisterMapped));
  void* alias = nullptr;
  MUST(hipHostGetDevicePointer(&alias, words.data(), 0));
  add_index<<<1, 64>>>(words.data());
  add_index<<<1, 50>>>(static_cast<int*>(alias));
  const DeviceWords copy(words.size());
  MUST(hipMemcpy(copy.get(), words.data(), bytes, hipMemcpyHostToDevice));
  MUST(hipMemcpy(words.data() + 100, copy.get() + 49, 2 * sizeof(int), hipMemcpyDeviceToHost));
  MUST(hipHostUnregister(words.data()));
  CHECK(words[100] == 98);
  CHECK(words[101] == 50);
}

TEST_CASE("a rectangle is copied, and nothing round it") {
  const DeviceWords plane(12);
  int* pinned = nullptr;
  MUST(hipHostMalloc(&pinned, 6 * sizeof(int)));
  std::iota(pinned, pinned + 6, 1);
  MUST(hipMemcpy2D(plane.get() + 5, 4 * sizeof(int), pinned, 3 * sizeof(int), 2 * sizeof(int), 2,
                   hipMemcpyHostToDevice));
  CHECK((plane.read() == std::vector<int>{0, 0, 0, 0, 0, 1, 2, 0, 0, 4, 5, 0}));
  MUST(hipHostFree(pinned));
}

TEST_CASE("managed memory keeps advice by the page, until it is freed") {
  constexpr size_t page = 4096, words_per_page = 1024;
  const auto is_read_mostly = [](const int* words, size_t bytes) {
    int answer = -1;
    MUST(hipMemRangeGetAttribute(&answer, sizeof answer, hipMemRangeAttributeReadMostly, words, bytes));
    return answer;
  };
  for (int round = 0; round < 2; ++round) {
    int* words = nullptr;
    MUST(hipMallocManaged(&words, 3 * page));
    int* second_page = words + words_per_page;
    CHECK(is_read_mostly(second_page, page) == 0);
    MUST(hipMemAdvise(second_page, page, hipMemAdviseSetReadMostly, 0));
    CHECK(is_read_mostly(second_page, page) == 1);
    CHECK(is_read_mostly(words, 2 * page) == 0);

    MUST(hipMemPrefetchAsync(words, 3 * page, 0, nullptr));
    add_index<<<1, 64>>>(second_page - 32);
    MUST(hipDeviceSynchronize());
    CHECK((std::vector<int>(second_page - 32, second_page + 32) == counting(64)));
    MUST(hipFree(words));
  }
}

TEST_CASE("a device's memory is counted, and runs out") {
  size_t before = 0, after = 0, total = 0;
  MUST(hipMemGetInfo(&before, &total));
  void *most = nullptr, *too_much = nullptr;
  MUST(hipMalloc(&most, total / 3 * 2));
  MUST(hipMemGetInfo(&after, &total));
  CHECK(after < before - total / 2);
  CHECK(hipMalloc(&too_much, total / 3 * 2) == hipErrorOutOfMemory);
  static_cast<void>(hipGetLastError());
  MUST(hipFree(most));
}
