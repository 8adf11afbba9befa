// Allocating memory, and asking about it.
#include "api.hpp"
#include "backend.hpp"

namespace lockstep::detail::cuda {
namespace {

// Memory is owned by its serial number, so an address that is used again does not change hands.
uint64_t serial_at(const void* pointer) {
  const std::optional<Extent> extent = extent_at(pointer);
  return extent ? extent->serial : 0;
}

void own_memory(void* pointer, cudaError_t (*release)(void*)) {
  const uint64_t serial = serial_at(pointer);
  if (serial == 0) return;
  own(Owned::memory, serial, [=] {
    if (serial_at(pointer) == serial) release(pointer);
  });
}

void release_memory(void* pointer, cudaError_t (*release)(void*)) {
  const uint64_t serial = serial_at(pointer);
  check(release(pointer));
  disown(Owned::memory, serial);
}

// False if the pointer has no such attribute. The value then says so, as cuPointerGetAttributes has it.
bool describe(void* value, CUpointer_attribute attribute, const void* pointer) {
  require(value != nullptr && is_at_most(attribute, CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE));
  cudaPointerAttributes place{};
  check(cudaPointerGetAttributes(&place, pointer));
  const std::optional<Extent> extent = extent_at(pointer);
  const Extent known = extent.value_or(Extent{});
  const auto give = [&](auto result) {
    std::memcpy(value, &result, sizeof result);
    return extent.has_value();
  };
  const auto give_number = [&](int number) { return give(extent ? number : 0); };
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return give(extent ? key_of(owner_of(Owned::memory, known.serial, place.device)) : 0);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return give_number(place.type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return give(place.devicePointer);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER: return give(place.hostPointer) && place.hostPointer != nullptr;
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID: return give(known.serial);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return give_number(place.type == cudaMemoryTypeManaged ? 1 : 0);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return give(place.device);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
      return give_number(place.type == cudaMemoryTypeDevice && !known.is_mapping && known.pool == nullptr ? 1 : 0);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR: return give(known.begin);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE: return give(known.bytes);
    case CU_POINTER_ATTRIBUTE_MAPPED: return give_number(1);
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES: return give(known.handle_types);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS: return give_number(known.access);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: return give(key_of(known.pool));
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE: return give_number(0);
    case CU_POINTER_ATTRIBUTE_P2P_TOKENS: fail(CUDA_ERROR_NOT_SUPPORTED);
  }
  fail(CUDA_ERROR_INVALID_VALUE);
}

}  // namespace

void allocate(void** pointer, size_t bytes) {
  require(bytes != 0);
  check(cudaMalloc(pointer, bytes));
  own_memory(*pointer, cudaFree);
}

void allocate_rows(void** pointer, size_t* pitch, size_t width, size_t height, unsigned element_bytes) {
  require(width != 0 && height != 0 && (element_bytes == 4 || element_bytes == 8 || element_bytes == 16));
  check(cudaMallocPitch(pointer, pitch, width, height));
  own_memory(*pointer, cudaFree);
}

void allocate_managed(void** pointer, size_t bytes, unsigned flags) {
  require(bytes != 0);
  check(cudaMallocManaged(pointer, bytes, flags));
  own_memory(*pointer, cudaFree);
}

void free_memory(void* pointer) { release_memory(pointer, cudaFree); }

void allocate_host(void** pointer, size_t bytes, unsigned flags) {
  check(cudaHostAlloc(pointer, bytes, flags));
  own_memory(*pointer, cudaFreeHost);
}

void free_host(void* pointer) { release_memory(pointer, cudaFreeHost); }

void register_host(void* pointer, size_t bytes, unsigned flags) {
  check(cudaHostRegister(pointer, bytes, flags));
  own_memory(pointer, cudaHostUnregister);
}

void unregister_host(void* pointer) { release_memory(pointer, cudaHostUnregister); }

void get_range(void** begin, size_t* bytes, const void* pointer) {
  const std::optional<Extent> extent = extent_at(pointer);
  if (!extent) fail(CUDA_ERROR_NOT_FOUND);
  if (begin != nullptr) *begin = const_cast<void*>(extent->begin);
  if (bytes != nullptr) *bytes = extent->bytes;
}

void get_pointer_attribute(void* value, CUpointer_attribute attribute, const void* pointer) {
  require(extent_at(pointer) && describe(value, attribute, pointer));
}

void get_pointer_attributes(unsigned count, const CUpointer_attribute* attributes, void** values, const void* pointer) {
  require(attributes != nullptr && values != nullptr);
  for (unsigned i = 0; i < count; ++i) describe(values[i], attributes[i], pointer);
}

cudaMemPoolProps to_runtime(const CUmemPoolProps& properties) {
  require(properties.usage == 0, CUDA_ERROR_NOT_SUPPORTED);
  cudaMemPoolProps same{};
  same.allocType = to_runtime(properties.allocType);
  same.handleTypes = to_runtime(properties.handleTypes);
  same.location = to_runtime(properties.location);
  same.maxSize = properties.maxSize;
  return same;
}

void create_pool(CUmemoryPool* pool, const CUmemPoolProps* properties) {
  const cudaMemPoolProps same = to_runtime(input(properties));
  check(cudaMemPoolCreate(pool, &same));
}

}  // namespace lockstep::detail::cuda
