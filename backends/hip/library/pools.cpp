// The calls on memory pools that take a location, which is CUDA's type here.
#include "rocm.hpp"

using namespace lockstep::detail::runtime;

namespace {

// HIP's pools lie on devices only.
hipMemLocation own_location(cudaMemLocation location) {
  return {location.type == cudaMemLocationTypeDevice ? hipMemLocationTypeDevice : hipMemLocationTypeInvalid,
          location.id};
}

}  // namespace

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
