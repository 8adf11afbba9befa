// The calls on memory pools that ROCm answers differently, or that take a location, which is CUDA's type here.
#include "rocm.hpp"

namespace lockstep::detail::runtime {

#if HIP_VERSION >= 50300000
cudaStream_t stream_for_pools(cudaStream_t stream) { return stream; }
#else
// This release's pools follow the handle of a built-in stream as if it were an address. Waiting puts the call in order.
cudaStream_t stream_for_pools(cudaStream_t stream) {
  if (stream != nullptr && stream != cudaStreamPerThread) return stream;
  check(hipStreamSynchronize(stream));
  return idle_stream();
}
#endif

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

namespace {

// HIP's pools lie on devices only.
hipMemLocation own_location(cudaMemLocation location) {
  return {location.type == cudaMemLocationTypeDevice ? hipMemLocationTypeDevice : hipMemLocationTypeInvalid,
          location.id};
}

// ROCm refuses to allocate nothing, and some releases give null and success when memory has run out.
template <class Allocate>
cudaError_t allocate_in_stream(void** pointer, size_t bytes, Allocate allocate) {
  return call([&] {
    output(pointer) = nullptr;
    if (bytes == 0) return;
    require(bytes <= PTRDIFF_MAX, cudaErrorMemoryAllocation);
    check(allocate());
    require(*pointer != nullptr, cudaErrorMemoryAllocation);
  });
}

}  // namespace

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return allocate_in_stream(pointer, bytes, [&] { return hipMallocAsync(pointer, bytes, stream_for_pools(stream)); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return allocate_in_stream(pointer, bytes,
                            [&] { return hipMallocFromPoolAsync(pointer, bytes, pool, stream_for_pools(stream)); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return call([&] {
    require(pool != nullptr && properties != nullptr);
    hipMemPoolProps own{};
    own.allocType = properties->allocType;
    own.handleTypes = properties->handleTypes;
    own.location = own_location(properties->location);
#if HIP_VERSION >= 60200000
    own.maxSize = properties->maxSize;
#else
    require(properties->maxSize == 0, cudaErrorNotSupported);
#endif
    check(hipMemPoolCreate(pool, &own));
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  return call([&] {
    hipMemLocation own = own_location(input(location));
    check(hipMemPoolGetAccess(&output(flags), pool, &own));
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses, size_t count) {
  return call([&] {
    require(accesses != nullptr || count == 0);
    for (size_t i = 0; i < count; ++i) {
      const hipMemAccessDesc own{own_location(accesses[i].location), accesses[i].flags};
      check(hipMemPoolSetAccess(pool, &own, 1));
    }
  });
}
