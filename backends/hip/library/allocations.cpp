#include "allocations.hpp"

#include <atomic>
#include <map>

namespace lockstep::detail::runtime {

struct Allocations {
  std::map<uintptr_t, Allocation> by_address;
};

namespace {

uintptr_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// HIP's numbers for the types differ between releases, and before 6 it fails for ordinary host memory.
std::optional<MemoryKind> kind_of(const hipPointerAttribute_t& attributes) {
  if (attributes.isManaged != 0) return MemoryKind::managed;
#if HIP_VERSION_MAJOR >= 6
  const hipMemoryType type = attributes.type;
  if (type == hipMemoryTypeUnregistered) return std::nullopt;
#else
  const hipMemoryType type = attributes.memoryType;
#endif
  return type == hipMemoryTypeHost ? MemoryKind::pinned : MemoryKind::device;
}

std::optional<Allocation> ask_rocm(const void* pointer) {
  hipPointerAttribute_t attributes{};
  if (pointer == nullptr || !succeeds(hipPointerGetAttributes(&attributes, pointer))) return std::nullopt;
  const std::optional<MemoryKind> kind = kind_of(attributes);
  if (!kind) return std::nullopt;
  void* const same = const_cast<void*>(pointer);
  void* begin = nullptr;
  size_t bytes = 0;
  if (succeeds(hipMemGetAddressRange(&begin, &bytes, same)) && address_of(pointer) - address_of(begin) < bytes) {
    return Allocation{static_cast<char*>(begin), bytes, *kind, attributes.device};
  }
  // ROCm does not tell where host memory that is registered with it begins.
  return Allocation{static_cast<char*>(same), ~address_of(pointer), MemoryKind::registered, attributes.device};
}

}  // namespace

char* allocate_unrecorded(size_t bytes) {
  static auto* const allocate = rocm_function<hipError_t(void**, size_t)>("hipMalloc");
  void* begin = nullptr;
  check(allocate(&begin, bytes));
  return static_cast<char*>(begin);
}

std::optional<Allocation> find_recorded(const void* pointer, size_t bytes) {
  Locked<Allocations> allocations;
  auto entry = allocations->by_address.upper_bound(address_of(pointer) + (bytes - 1));
  if (entry == allocations->by_address.begin()) return std::nullopt;
  --entry;
  if (entry->first + entry->second.bytes <= address_of(pointer)) return std::nullopt;
  return entry->second;
}

std::optional<Allocation> find_allocation(const void* pointer) {
  const std::optional<Allocation> recorded = find_recorded(pointer, 1);
  if (recorded && (recorded->kind == MemoryKind::registered || recorded->is_mapped)) return recorded;
  const std::optional<Allocation> known = ask_rocm(pointer);
  if (!recorded) return known;
  // HIP source may have freed it, and ROCm may round a size up.
  if (known && known->begin == recorded->begin && known->bytes - recorded->bytes < 4096) return recorded;
  remove_allocation(recorded->begin);
  return known;
}

uint64_t next_serial() {
  static std::atomic<uint64_t> last{0};
  return ++last;
}

void replace_allocations(const void* begin, size_t bytes, const std::vector<Allocation>& replacements) {
  Locked<Allocations> allocations;
  auto& entries = allocations->by_address;
  entries.erase(entries.lower_bound(address_of(begin)), entries.lower_bound(address_of(begin) + bytes));
  for (const Allocation& allocation : replacements)
    entries.emplace(address_of(allocation.begin), allocation).first->second.serial = next_serial();
}

void add_allocation(const Allocation& allocation) {
  replace_allocations(allocation.begin, allocation.bytes, {allocation});
}

void remove_allocation(const void* begin) { Locked<Allocations>()->by_address.erase(address_of(begin)); }

void release_memory_of(int device) {
  std::vector<char*> begins;
  {
    Locked<Allocations> allocations;
    for (const auto& [address, allocation] : allocations->by_address) {
      if (allocation.device == device && !allocation.is_variable && !allocation.is_mapped)
        begins.push_back(allocation.begin);
    }
  }
  for (char* const begin : begins) {
    find_allocation(begin);  // Drops a record that is out of date.
    const std::optional<Allocation> allocation = find_recorded(begin, 1);
    if (!allocation) continue;
    remove_allocation(begin);
    succeeds(allocation->kind == MemoryKind::registered ? hipHostUnregister(begin) : hipFree(begin));
  }
}

Room room_at(const void* pointer, size_t bytes) {
  const std::optional<Allocation> allocation = find_allocation(pointer);
  if (!allocation) return Room::unknown;
  return allocation->has_room(pointer, bytes) ? Room::enough : Room::too_little;
}

char* allocate_texels(size_t bytes) {
  // The sampler reads whole words.
  bytes = (bytes + 3) / 4 * 4;
  char* const texels = allocate_unrecorded(bytes);
  add_allocation({texels, bytes, MemoryKind::device, device_in_use()});
  return texels;
}

void release_texels(char* texels) {
  remove_allocation(texels);
  check(after_all_work(hipFree, texels));
}

void* publish(const void* description, size_t bytes) {
  char* const copy = allocate_unrecorded(bytes);
  const hipError_t result = hipMemcpy(copy, description, bytes, hipMemcpyHostToDevice);
  if (result != hipSuccess) withdraw(copy);
  check(result);
  return copy;
}

// Withdrawing is hipFree, which waits itself.
void wait_for_device(int /*device*/) {}

void withdraw(void* published) { succeeds(after_all_work(hipFree, published)); }

}  // namespace lockstep::detail::runtime
