// Reserved addresses, and the pages that are mapped into them. To the runtime, neighbours with the same access are one
// allocation, so a copy or a kernel may run across them.
#include <sys/mman.h>

#include <algorithm>
#include <map>

#include "../api.hpp"
#include "backends/common/runtime/locked.hpp"
#include "backends/openmp/runtime/allocations.hpp"
#include "backends/openmp/runtime/api.hpp"
#include "pages.hpp"

namespace lockstep::detail::cuda {

struct Mapping {
  size_t bytes;
  std::shared_ptr<Pages> pages;
  CUmemAccess_flags access[runtime::max_devices] = {};

  // The devices share one table of pages.
  CUmemAccess_flags widest_access() const { return *std::max_element(std::begin(access), std::end(access)); }
};

struct AddressSpace {
  struct Reservation {
    size_t bytes;
  };

  std::map<uintptr_t, Reservation> reservations;
  std::map<uintptr_t, Mapping> mappings;
};

namespace {

using Space = runtime::Locked<AddressSpace>;

constexpr int as_reservation = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

struct Range {
  uintptr_t begin, end;

  Range(const void* pointer, size_t bytes) : begin(key_of(pointer)), end(begin + bytes) {
    require(begin < end && (begin | end) % granularity == 0);
  }
};

template <class Table>
auto entry_at(Table& table, uintptr_t address) {
  auto entry = table.upper_bound(address);
  if (entry == table.begin()) return table.end();
  --entry;
  return address - entry->first < entry->second.bytes ? entry : table.end();
}

// Whether the table's entries leave no gap in the range.
template <class Table>
bool covers(Table& table, Range range) {
  while (range.begin < range.end) {
    const auto entry = entry_at(table, range.begin);
    if (entry == table.end()) return false;
    range.begin = entry->first + entry->second.bytes;
  }
  return true;
}

bool splits_mapping(AddressSpace& space, Range range) {
  const auto splits = [&](uintptr_t edge) {
    const auto entry = entry_at(space.mappings, edge);
    return entry != space.mappings.end() && entry->first != edge;
  };
  return splits(range.begin) || splits(range.end);
}

bool has_mapping(AddressSpace& space, Range range) {
  return splits_mapping(space, range) ||
         space.mappings.lower_bound(range.begin) != space.mappings.lower_bound(range.end);
}

// The range has changed, and with it perhaps what its neighbours are part of.
void tell_runtime(const AddressSpace& space, Range range) {
  for (const uintptr_t neighbour : {range.begin - 1, range.end}) {
    const std::optional<runtime::Allocation> run = runtime::allocations().find(as_pointer(neighbour));
    if (!run || !run->is_mapped) continue;
    range.begin = std::min(range.begin, key_of(run->begin));
    range.end = std::max(range.end, key_of(run->begin) + run->bytes);
  }
  std::vector<runtime::Allocation> runs;
  for (auto entry = space.mappings.lower_bound(range.begin); entry != space.mappings.lower_bound(range.end); ++entry) {
    const Mapping& mapping = entry->second;
    if (mapping.widest_access() == CU_MEM_ACCESS_FLAGS_PROT_NONE) continue;
    runtime::Allocation run{static_cast<char*>(as_pointer(entry->first)), mapping.bytes, runtime::MemoryKind::device};
    run.home.device = mapping.pages->properties.location.id;
    run.is_mapped = true;
    run.is_read_only = mapping.widest_access() == CU_MEM_ACCESS_FLAGS_PROT_READ;
    if (!runs.empty() && runs.back().begin + runs.back().bytes == run.begin &&
        runs.back().is_read_only == run.is_read_only) {
      runs.back().bytes += run.bytes;
    } else {
      runs.push_back(run);
    }
  }
  runtime::allocations().replace(as_pointer(range.begin), range.end - range.begin, runs);
}

// Queued work may still use what is taken away.
void wait_for_devices() {
  runtime::admit_call();
  runtime::scheduler().wait_for_devices(runtime::every_device);
}

}  // namespace

std::optional<Extent> mapping_at(const void* pointer) {
  Space space;
  const auto entry = entry_at(space->mappings, key_of(pointer));
  if (entry == space->mappings.end()) return std::nullopt;
  const Pages& pages = *entry->second.pages;
  return Extent{as_pointer(entry->first),
                pages.bytes,
                pages.serial,
                nullptr,
                true,
                entry->second.widest_access(),
                pages.properties.requestedHandleTypes};
}

void reserve_addresses(void** pointer, size_t bytes, size_t alignment, void* wanted, unsigned long long flags) {
  require(pointer != nullptr && bytes != 0 && (bytes | key_of(wanted)) % granularity == 0 &&
          (alignment & (alignment - 1)) == 0 && flags == 0);
  alignment = std::max(alignment, granularity);
  require(bytes <= PTRDIFF_MAX - alignment && alignment <= PTRDIFF_MAX, CUDA_ERROR_OUT_OF_MEMORY);
  // An address that is wanted is taken if it is free. Any other may need aligning.
  for (const size_t slack : {size_t{0}, alignment}) {
    void* const taken = mmap(wanted, bytes + slack, PROT_NONE, as_reservation, -1, 0);
    require(taken != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
    const size_t before = -key_of(taken) & (alignment - 1);
    if (before > slack) {
      munmap(taken, bytes);
      continue;
    }
    char* const begin = static_cast<char*>(taken) + before;
    if (before != 0) munmap(taken, before);
    if (before != slack) munmap(begin + bytes, slack - before);
    Space()->reservations[key_of(begin)] = {bytes};
    *pointer = begin;
    return;
  }
}

void free_addresses(void* pointer, size_t bytes) {
  const Range range(pointer, bytes);
  Space space;
  const auto entry = space->reservations.find(range.begin);
  require(entry != space->reservations.end() && entry->second.bytes == bytes && !has_mapping(*space, range));
  munmap(pointer, bytes);
  space->reservations.erase(entry);
}

void map_pages(void* pointer, size_t bytes, size_t offset, CUmemGenericAllocationHandle handle,
               unsigned long long flags) {
  const Range range(pointer, bytes);
  const std::shared_ptr<Pages> pages = find_pages(handle);
  require(offset == 0 && bytes == pages->bytes, CUDA_ERROR_NOT_SUPPORTED);
  Space space;
  require(flags == 0 && covers(space->reservations, range) && !has_mapping(*space, range));
  // With no old size, this makes a second mapping of the same pages.
  require(mremap(pages->original, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, pointer) != MAP_FAILED,
          CUDA_ERROR_OUT_OF_MEMORY);
  space->mappings[range.begin] = {bytes, pages};
}

void unmap_pages(void* pointer, size_t bytes) {
  const Range range(pointer, bytes);
  wait_for_devices();
  Space space;
  require(covers(space->reservations, range) && !splits_mapping(*space, range));
  require(mmap(pointer, bytes, PROT_NONE, as_reservation | MAP_FIXED, -1, 0) != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
  space->mappings.erase(space->mappings.lower_bound(range.begin), space->mappings.lower_bound(range.end));
  tell_runtime(*space, range);
}

void set_access(void* pointer, size_t bytes, const CUmemAccessDesc* accesses, size_t count) {
  const Range range(pointer, bytes);
  require(accesses != nullptr && count != 0);
  for (size_t i = 0; i < count; ++i) {
    device_at(accesses[i].location);
    const auto flags = with_same_bits<unsigned>(accesses[i].flags);
    require(flags <= CU_MEM_ACCESS_FLAGS_PROT_READ || flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    if (flags != CU_MEM_ACCESS_FLAGS_PROT_READWRITE) wait_for_devices();
  }
  Space space;
  require(covers(space->mappings, range) && !splits_mapping(*space, range));
  static_assert(CU_MEM_ACCESS_FLAGS_PROT_READ == PROT_READ &&
                CU_MEM_ACCESS_FLAGS_PROT_READWRITE == (PROT_READ | PROT_WRITE));
  for (auto entry = space->mappings.find(range.begin); entry != space->mappings.lower_bound(range.end); ++entry) {
    Mapping& mapping = entry->second;
    for (size_t i = 0; i < count; ++i) mapping.access[accesses[i].location.id] = accesses[i].flags;
    require(mprotect(as_pointer(entry->first), mapping.bytes, mapping.widest_access()) == 0, CUDA_ERROR_OUT_OF_MEMORY);
  }
  tell_runtime(*space, range);
}

void get_access(unsigned long long* flags, const CUmemLocation* location, const void* pointer) {
  const CUdevice device = device_at(input(location));
  Space space;
  const auto entry = entry_at(space->mappings, key_of(pointer));
  require(entry != space->mappings.end());
  output(flags) = entry->second.access[device];
}

void retain_pages(CUmemGenericAllocationHandle* handle, const void* pointer) {
  Space space;
  const auto entry = entry_at(space->mappings, key_of(pointer));
  require(handle != nullptr && entry != space->mappings.end());
  *handle = hold(entry->second.pages);
}

}  // namespace lockstep::detail::cuda
