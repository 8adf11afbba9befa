// The API for freeing and registering memory, and for asking about it.
#include "../../common/runtime/derived_calls.hpp"
#include "../../common/runtime/pool_sharing.hpp"
#include "allocations.hpp"
#include "pools.hpp"

using namespace lockstep::detail::runtime;

namespace {

Allocation require_allocation(const void* pointer) {
  const std::optional<Allocation> allocation = find_allocation(pointer);
  if (!allocation) throw Failure{cudaErrorInvalidValue};
  return *allocation;
}

// ROCm frees whatever a pointer lies in, and of any kind.
void require_beginning(void* pointer, MemoryKind kind, MemoryKind other_kind) {
  const Allocation allocation = require_allocation(pointer);
  require((allocation.kind == kind || allocation.kind == other_kind) && allocation.begin == pointer);
  require(!allocation.is_variable && !allocation.is_mapped);
}

// ROCm waits for the device first.
void release(void* pointer) {
  require_beginning(pointer, MemoryKind::device, MemoryKind::managed);
  remove_allocation(pointer);
  check(after_all_work(hipFree, pointer));
}

// HIP does not tell the host's NUMA nodes apart.
int device_at(cudaMemLocation location) {
  require(location.type > cudaMemLocationTypeInvalid && location.type <= cudaMemLocationTypeHostNumaCurrent);
  return location.type == cudaMemLocationTypeDevice ? location.id : hipCpuDeviceId;
}

}  // namespace

void* lockstep::detail::runtime::allocate_for_program(size_t bytes, MemoryKind kind, unsigned flags) {
  // ROCm rounds a size up without looking.
  require(bytes <= PTRDIFF_MAX, cudaErrorMemoryAllocation);
  void* pointer = nullptr;
  if (kind == MemoryKind::device && !succeeds(hipMalloc(&pointer, bytes))) {
    trim_pools(Trim::all);
    check(hipMalloc(&pointer, bytes));
  }
  if (kind == MemoryKind::managed) check(hipMallocManaged(&pointer, bytes, flags));
  // All of CUDA's pinned memory is mapped, portable and coherent, whatever the flags.
  if (kind == MemoryKind::pinned) {
    check(hipHostMalloc(&pointer, bytes, hipHostMallocMapped | hipHostMallocPortable | hipHostMallocCoherent));
  }
  add_allocation({static_cast<char*>(pointer), bytes, kind, device_in_use(), flags});
  return pointer;
}

cudaError_t cudaFree(void* pointer) {
  return call([&] {
    require_relaxed_captures();
    if (pointer == nullptr || free_graph_memory(pointer) || free_if_imported(pointer, nullptr)) return;
    if (!return_to_pool(pointer, nullptr, Timing::synchronous)) release(pointer);
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return call([&] {
    if (capture_free(stream, pointer) || pointer == nullptr || free_if_imported(pointer, stream)) return;
    if (!return_to_pool(pointer, stream, Timing::asynchronous)) release(pointer);
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return call([&] {
    require_relaxed_captures();
    if (pointer == nullptr) return;
    require_beginning(pointer, MemoryKind::pinned, MemoryKind::pinned);
    remove_allocation(pointer);
    check(after_all_work(hipHostFree, pointer));
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return call([&] {
    require(pointer != nullptr && bytes != 0 && bytes <= ~reinterpret_cast<uintptr_t>(pointer));
    require(flags < 2 * cudaHostRegisterReadOnly);
    std::optional<Allocation> other = find_allocation(pointer);
    if (!other) other = find_recorded(pointer, bytes);
    if (other) {
      throw Failure{other->kind == MemoryKind::registered ? cudaErrorHostMemoryAlreadyRegistered
                                                          : cudaErrorInvalidValue};
    }
    check(hipHostRegister(pointer, bytes, flags & ~cudaHostRegisterReadOnly));
    add_allocation({static_cast<char*>(pointer), bytes, MemoryKind::registered, device_in_use(), flags});
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return call([&] {
    require(pointer != nullptr);
    require(find_allocation(pointer).has_value(), cudaErrorHostMemoryNotRegistered);
    require_beginning(pointer, MemoryKind::registered, MemoryKind::registered);
    remove_allocation(pointer);
    check(after_all_work(hipHostUnregister, pointer));
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  return call([&] {
    require(device_pointer != nullptr && flags == 0 && require_allocation(host_pointer).kind != MemoryKind::device);
    check(hipHostGetDevicePointer(device_pointer, host_pointer, 0));
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return call([&] {
    const Allocation allocation = require_allocation(pointer);
    require(allocation.is_host());
    output(flags) = allocation.flags | cudaHostAllocMapped;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return call([&] {
    void* const same = const_cast<void*>(pointer);
    const std::optional<Allocation> allocation = find_allocation(pointer);
    if (!allocation) {
      output(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    } else if (allocation->kind == MemoryKind::device) {
      output(attributes) = {cudaMemoryTypeDevice, allocation->device, same, nullptr};
    } else {
      output(attributes) = {allocation->is_host() ? cudaMemoryTypeHost : cudaMemoryTypeManaged, allocation->device,
                            same, same};
      if (allocation->is_host()) check(hipHostGetDevicePointer(&attributes->devicePointer, same, 0));
    }
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return call([&] {
    size_t unwanted = 0;
    check(hipMemGetInfo(free != nullptr ? free : &unwanted, total != nullptr ? total : &unwanted));
  });
}

// It is a hint, which a graph does without.
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device, cudaStream_t stream) {
  return call([&] {
    if (!is_captured(stream)) submit(hipMemPrefetchAsync, pointer, bytes, device, stream);
  });
}

cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                                    cudaStream_t stream) {
  return call([&] {
    require(flags == 0);
    return cudaMemPrefetchAsync(pointer, bytes, device_at(location), stream);
  });
}

cudaError_t cudaMemAdvise_v2(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
  return call([&] {
    const bool needs_place = advice != cudaMemAdviseSetReadMostly && advice != cudaMemAdviseUnsetReadMostly;
    return cudaMemAdvise(pointer, bytes, advice, needs_place ? device_at(location) : hipCpuDeviceId);
  });
}

cudaError_t cudaMemRangeGetAttribute(void* value, size_t value_bytes, cudaMemRangeAttribute attribute,
                                     const void* pointer, size_t bytes) {
  return call([&] {
    if (describe_location(value, value_bytes, attribute, pointer, bytes)) return;
    check(hipMemRangeGetAttribute(value, value_bytes, attribute, pointer, bytes));
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes, unsigned flags) {
  // ROCm 5.2 declares the address with this type, and means the address itself.
  return call([&] {
    require_uncaptured(stream);
    // In CUDA no bytes stand for the whole allocation.
    if (bytes == 0) bytes = require_allocation(pointer).bytes;
    check(hipStreamAttachMemAsync(stream, static_cast<hipDeviceptr_t*>(pointer), bytes, flags));
  });
}
