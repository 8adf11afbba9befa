// Gives a kernel the pointers that the argument names, and prints what the runtime returns for each.
#include <cstdio>
#include <string>
#include <vector>

#include "backends/openmp/runtime/kernel_heap.hpp"

constexpr int count = 1024;

__device__ int variable[count];
int host_global[1 << 16];

__global__ void fill(int* unused, int* values, long long first, bool uses) {
  if (uses) values[first + blockIdx.x * blockDim.x + threadIdx.x] = unused == nullptr ? 7 : 8;
}

__global__ void fill_range(int* begin, const int* end) {
  for (int* value = begin; value < end; ++value) *value = 7;
}

void show_range(const char* label, int* begin, int length) {
  fill_range<<<1, 1>>>(begin, begin + length);
  std::printf("%s %s\n", label, cudaGetErrorName(cudaDeviceSynchronize()));
}

void show(const char* label, int* values, long long first = 0, bool uses = true, int* unused = nullptr) {
  fill<<<count / 64, 64>>>(unused, values, first, uses);
  std::printf("%s %s\n", label, cudaGetErrorName(cudaDeviceSynchronize()));
}

void show_offsets(const char* label, int* values) {
  for (const int first : {0, 1, count, -count}) show(label, values - first, first);
}

void show_rightful() {
  std::vector<int> host(count), registered(count);
  int *device = nullptr, *managed = nullptr, *pinned = nullptr, *pooled = nullptr, *symbol = nullptr;
  cudaMalloc(&device, sizeof variable);
  cudaMallocManaged(&managed, sizeof variable);
  cudaMallocHost(&pinned, sizeof variable);
  cudaMallocAsync(&pooled, sizeof variable, nullptr);
  cudaGetSymbolAddress(reinterpret_cast<void**>(&symbol), variable);
  cudaHostRegister(registered.data(), sizeof variable, cudaHostRegisterDefault);
  for (int* values : {device, managed, pinned, pooled, static_cast<int*>(lockstep_malloc(sizeof variable))}) {
    show_offsets("allocated", values);
    for (long long first = count; first < 1LL << 36; first *= 2) show("distant", values - first, first);
  }
  show_offsets("symbol", symbol);
  show_offsets("registered", registered.data());
  show("idle", host.data(), 0, false);
  show_range("empty", host.data(), 0);
  show("unused", managed, 0, true, host.data());
  std::printf("value %d\n", managed[count - 1]);
}

int main(int, char** argv) {
  const std::string kind = argv[1];
  int pageable = -1;
  cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, 0);
  std::printf("pageable %d\n", pageable);
  if (kind == "rightful") {
    show_rightful();
    return 0;
  }

  int local[count] = {};
  if (kind == "range") {
    show_range("range", local, count);
    return 0;
  }
  std::vector<int> small(count), large(1 << 24);
  int* values = kind == "stack" ? local : kind == "heap" ? small.data() : kind == "mapped" ? large.data() : nullptr;
  if (kind == "global") values = host_global + (1 << 15);
  // Twice, since a thread must survive a second fault too.
  for (int round = 0; round < 2; ++round) {
    if (kind == "freed") {
      cudaMalloc(&values, 256 << 20);
      cudaFree(values);
    }
    show("first", values);
    std::printf("later %s\n", cudaGetErrorName(cudaFree(nullptr)));
    cudaDeviceReset();
    show("after reset", nullptr, 0, false);
  }
  if (values != nullptr && kind != "freed") std::printf("value %d\n", *values);
}
