// The API for allocating memory.
#include "memory.hpp"

#include "../graphs/capture.hpp"
#include "calls.hpp"

using namespace lockstep::detail::runtime;

namespace {

constexpr size_t pitch_alignment = 512;

void allocate(void** pointer, size_t bytes, MemoryKind kind, unsigned flags = 0) {
  output(pointer) = nullptr;
  require_relaxed_captures();
  if (bytes != 0) *pointer = allocate_for_program(bytes, kind, flags);
}

// Returns the pitch.
size_t allocate_rows(void** pointer, cudaExtent extent) {
  const size_t pitch = (extent.width + pitch_alignment - 1) / pitch_alignment * pitch_alignment;
  size_t bytes = 0;
  require(pitch >= extent.width && !__builtin_mul_overflow(pitch, extent.height, &bytes) &&
              !__builtin_mul_overflow(bytes, extent.depth, &bytes),
          cudaErrorMemoryAllocation);
  allocate(pointer, bytes, MemoryKind::device);
  return bytes != 0 ? pitch : 0;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return call([&] { allocate(pointer, bytes, MemoryKind::device); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return call([&] {
    require(pitch != nullptr);
    *pitch = allocate_rows(pointer, {width, height, 1});
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return call([&] {
    output(pointer) = {nullptr, 0, extent.width, extent.height};
    pointer->pitch = allocate_rows(&pointer->ptr, extent);
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return call([&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocate(pointer, bytes, MemoryKind::managed, flags);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) { return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault); }

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return call([&] {
    require(flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined));
    allocate(pointer, bytes, MemoryKind::pinned, flags);
  });
}
