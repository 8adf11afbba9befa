// Pinned and registered host memory, and what the runtime knows of a pointer.
#include "runtime_report.hpp"

__global__ void store(int* out) { *out = 7; }

static void describe(const char* what, const void* pointer) {
  cudaPointerAttributes attributes{};
  report(what, cudaPointerGetAttributes(&attributes, pointer));
  // A GPU may know registered memory by an address of its own.
  void* on_device = const_cast<void*>(pointer);
  if (attributes.type == cudaMemoryTypeHost) cudaHostGetDevicePointer(&on_device, on_device, 0);
  const auto relation = [](const void* found, const void* expected) {
    return found == nullptr ? "null" : found == expected ? "same" : "other";
  };
  std::printf("  type %d, device %d, device pointer %s, host pointer %s\n", static_cast<int>(attributes.type),
              attributes.device, relation(attributes.devicePointer, on_device),
              relation(attributes.hostPointer, pointer));
}

alignas(4096) static int pages[4096];

int main() {
  int local = 0;
  int* device = nullptr;
  int* pinned = nullptr;
  void* other = &local;
  unsigned flags = 0;
  cudaMalloc(&device, 256);
  SHOW(cudaMallocHost(&other, 0));
  VALUE(other == nullptr);
  other = &local;
  SHOW(cudaHostAlloc(&other, 0, cudaHostAllocDefault));
  VALUE(other == nullptr);
  SHOW(cudaMallocHost(static_cast<void**>(nullptr), 4));
  SHOW(cudaHostAlloc(&other, 4, 0x80));
  for (unsigned asked = 0; asked < 8; ++asked) {
    cudaHostAlloc(&other, 4, asked);
    cudaHostGetFlags(&flags, other);
    std::printf("allocated with flags %u, has flags %u\n", asked, flags);
    cudaFreeHost(other);
  }

  SHOW(cudaMallocHost(&pinned, 256));
  SHOW(cudaHostGetDevicePointer(&other, pinned + 1, 0));
  VALUE(other == pinned + 1);
  SHOW(cudaHostGetDevicePointer(&other, pinned, 1));
  SHOW(cudaHostGetDevicePointer(&other, &local, 0));
  SHOW(cudaHostGetDevicePointer(&other, device, 0));
  SHOW(cudaHostGetFlags(&flags, pinned + 1));
  SHOW(cudaHostGetFlags(&flags, &local));
  SHOW(cudaHostGetFlags(&flags, device));
  SHOW(cudaHostGetFlags(nullptr, pinned));
  SHOW(cudaMemset(pinned, 1, 256));
  SHOW(cudaDeviceSynchronize());
  VALUE(pinned[63]);

  SHOW(cudaHostRegister(pages, 0, cudaHostRegisterDefault));
  SHOW(cudaHostRegister(nullptr, 4096, cudaHostRegisterDefault));
  SHOW(cudaHostRegister(pages, 4096, 0x80));
  SHOW(cudaHostRegister(pinned, 256, cudaHostRegisterDefault));
  SHOW(cudaHostUnregister(pages));
  SHOW(cudaHostRegister(pages, 8192, cudaHostRegisterMapped));
  SHOW(cudaHostRegister(pages, 8192, cudaHostRegisterDefault));
  SHOW(cudaHostRegister(pages + 1024, 8192, cudaHostRegisterDefault));
  SHOW(cudaHostGetFlags(&flags, pages));
  VALUE(flags);
  SHOW(cudaHostGetDevicePointer(&other, pages + 5, 0));
  store<<<1, 1>>>(static_cast<int*>(other));
  SHOW(cudaDeviceSynchronize());
  VALUE(pages[5]);

  describe("device", device);
  describe("inside device", device + 3);
  describe("inside pinned", pinned + 3);
  describe("registered", pages);
  describe("pageable", &local);
  describe("null", nullptr);
  SHOW(cudaPointerGetAttributes(nullptr, device));

  SHOW(cudaFreeHost(pages));
  SHOW(cudaHostUnregister(pages + 1));
  SHOW(cudaHostUnregister(pages));
  SHOW(cudaHostUnregister(pages));
  SHOW(cudaHostUnregister(nullptr));
  SHOW(cudaHostUnregister(pinned));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFreeHost(&local));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(pinned + 1));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaFree(device));
  describe("freed", device);
}
