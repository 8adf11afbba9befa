// The API for memory pools.
#include <optional>

#include "../../common/runtime/pool_sharing.hpp"
#include "pools.hpp"

using namespace lockstep::detail::runtime;

namespace {

template <class Use>
cudaError_t with_pools(Use use) {
  return call([&] {
    Locked<Pools> pools;
    use(*pools);
  });
}

int device_at(cudaMemLocation location) {
  require(location.type == cudaMemLocationTypeDevice && location.id >= 0 && location.id < device_count());
  return location.id;
}

int* switch_of(Pool& pool, cudaMemPoolAttr attribute) {
  const bool is_switch =
      attribute >= cudaMemPoolReuseFollowEventDependencies && attribute < cudaMemPoolAttrReleaseThreshold;
  return is_switch ? &pool.reuse[attribute - cudaMemPoolReuseFollowEventDependencies] : nullptr;
}

uint64_t& size_of(Pool& pool, cudaMemPoolAttr attribute) {
  switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold: return pool.threshold;
    case cudaMemPoolAttrReservedMemCurrent: return pool.reserved;
    case cudaMemPoolAttrReservedMemHigh: return pool.most_reserved;
    case cudaMemPoolAttrUsedMemCurrent: return pool.used;
    case cudaMemPoolAttrUsedMemHigh: return pool.most_used;
    default: throw Failure{cudaErrorInvalidValue};
  }
}

// With no pool, from the current one of the stream's device.
cudaError_t allocate_in_order(void** pointer, size_t bytes, std::optional<cudaMemPool_t> pool, cudaStream_t stream) {
  return call([&] {
    output(pointer) = nullptr;
    if (capture_allocation(stream, pointer, bytes)) return;
    Locked<Pools> pools;
    if (pool) require_own_pool(*pool);
    *pointer = pools->allocate(pool ? *pool : pools->current_of(device_of(stream)), bytes, stream);
  });
}

}  // namespace

cudaMemPool_t lockstep::detail::runtime::pool_of_block(void* pointer) {
  Locked<Pools> pools;
  const auto block = pools->used_blocks.find(pointer);
  require(block != pools->used_blocks.end());
  for (const auto& [handle, pool] : pools->by_handle) {
    if (pool == block->second.pool) return handle;
  }
  throw Failure{cudaErrorInvalidValue};
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return allocate_in_order(pointer, bytes, std::nullopt, stream);
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return allocate_in_order(pointer, bytes, pool, stream);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return with_pools([&](Pools& pools) { output(pool) = pools.default_of(device); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return with_pools([&](Pools& pools) { output(pool) = pools.current_of(device); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return with_pools([&](Pools& pools) {
    require_device(device);
    require(pools.find(pool)->device == device);
    require_own_pool(pool);
    pools.currents[device] = pool;
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return with_pools([&](Pools& pools) {
    require(pool != nullptr && input(properties).allocType == cudaMemAllocationTypePinned);
    require_handle_types(*properties);
    *pool = pools.add({device_at(properties->location), properties->maxSize});
    note_new_pool(*pool, *properties);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return with_pools([&](Pools& pools) {
    Pool& found = *pools.find(pool);
    require(!found.is_default);
    if (pools.current_of(found.device) == pool) pools.currents.erase(found.device);
    found.is_destroyed = true;
    found.threshold = 0;
    found.trim(0);
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes_to_keep) {
  return with_pools([&](Pools& pools) { pools.find(pool)->trim(bytes_to_keep); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return with_pools([&](Pools& pools) {
    Pool& found = *pools.find(pool);
    if (const int* setting = switch_of(found, attribute)) {
      output(static_cast<int*>(value)) = *setting;
    } else {
      output(static_cast<uint64_t*>(value)) = size_of(found, attribute);
    }
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return with_pools([&](Pools& pools) {
    Pool& found = *pools.find(pool);
    if (int* setting = switch_of(found, attribute)) {
      *setting = input(static_cast<int*>(value));
      return;
    }
    const uint64_t wanted = input(static_cast<uint64_t*>(value));
    if (attribute == cudaMemPoolAttrReleaseThreshold) {
      found.threshold = wanted;
      return;
    }
    // A high-water mark can only be set back, to the present size.
    require(wanted == 0 && (attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh));
    size_of(found, attribute) = attribute == cudaMemPoolAttrUsedMemHigh ? found.used : found.reserved;
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  return with_pools([&](Pools& pools) {
    Pool& found = *pools.find(pool);
    const int device = device_at(input(location));
    output(flags) = device == found.device ? cudaMemAccessFlagsProtReadWrite : found.access[device];
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses, size_t count) {
  return with_pools([&](Pools& pools) {
    Pool& found = *pools.find(pool);
    require(accesses != nullptr || count == 0);
    for (size_t i = 0; i < count; ++i) {
      const int device = device_at(accesses[i].location);
      const cudaMemAccessFlags flags = accesses[i].flags;
      require(device != found.device || flags == cudaMemAccessFlagsProtReadWrite, cudaErrorInvalidDevice);
      if (device != found.device && flags != cudaMemAccessFlagsProtNone) allow_access(device, found.device);
      found.access[device] = flags;
    }
  });
}
