// The API for freeing and registering memory, and for asking about it.
#include "../../common/runtime/pool_sharing.hpp"
#include "allocations.hpp"
#include "api.hpp"
#include "managed.hpp"
#include "observer.hpp"
#include "peers.hpp"
#include "pools.hpp"

using namespace lockstep::detail::runtime;

namespace {

Allocation require_allocation(const void* pointer) {
  const std::optional<Allocation> allocation = allocations().find(pointer);
  if (!allocation) throw Failure{cudaErrorInvalidValue};
  return *allocation;
}

// Queued work may still use the memory.
void release(void* pointer, std::initializer_list<MemoryKind> kinds) {
  if (observer != nullptr) observer->check_freed(pointer);
  const Allocation allocation = require_allocation(pointer);
  bool has_kind = false;
  for (const MemoryKind kind : kinds) has_kind |= allocation.kind == kind;
  require(has_kind && allocation.begin == pointer && !allocation.is_symbol && !allocation.is_mapped);
  synchronize_devices(possible_users(allocation));
  if (allocation.kind == MemoryKind::managed) forget_advice(pointer, allocation.bytes);
  if (!return_to_pool(pointer)) require(allocations().remove(pointer));
}

}  // namespace

void* lockstep::detail::runtime::allocate_for_program(size_t bytes, MemoryKind kind, unsigned flags) {
  return allocate_outside_pools(bytes, kind, kind == MemoryKind::pinned ? flags | cudaHostAllocMapped : 0);
}

cudaError_t cudaFree(void* pointer) {
  return call([&] {
    require_relaxed_captures();
    if (pointer == nullptr || free_graph_memory(pointer) || free_if_imported(pointer, nullptr)) return;
    release(pointer, {MemoryKind::device, MemoryKind::managed});
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return call([&] {
    require_relaxed_captures();
    if (pointer != nullptr) release(pointer, {MemoryKind::pinned});
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return call([&] {
    require(pointer != nullptr && bytes != 0 && bytes <= ~reinterpret_cast<uintptr_t>(pointer));
    require(flags < 2 * cudaHostRegisterReadOnly);
    const Allocation range{static_cast<char*>(pointer), bytes, MemoryKind::registered, flags | cudaHostRegisterMapped};
    if (const std::optional<Allocation> other = allocations().add(range)) {
      throw Failure{other->kind == MemoryKind::registered ? cudaErrorHostMemoryAlreadyRegistered
                                                          : cudaErrorInvalidValue};
    }
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return call([&] {
    require(pointer != nullptr);
    require(allocations().find(pointer).has_value(), cudaErrorHostMemoryNotRegistered);
    release(pointer, {MemoryKind::registered});
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  return call([&] {
    require(flags == 0 && require_allocation(host_pointer).kind != MemoryKind::device);
    output(device_pointer) = host_pointer;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return call([&] {
    const Allocation allocation = require_allocation(pointer);
    require(allocation.is_host());
    output(flags) = allocation.flags;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return call([&] {
    void* same = const_cast<void*>(pointer);
    const std::optional<Allocation> allocation = allocations().find(pointer);
    if (!allocation) {
      output(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    } else if (allocation->kind == MemoryKind::device) {
      output(attributes) = {cudaMemoryTypeDevice, allocation->home.device, same, nullptr};
    } else {
      const cudaMemoryType type = allocation->is_host() ? cudaMemoryTypeHost : cudaMemoryTypeManaged;
      output(attributes) = {type, allocation->home.device, same, same};
    }
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return call([&] {
    if (free != nullptr) *free = allocations().free_bytes(current_device);
    if (total != nullptr) *total = allocations().total_bytes();
  });
}
