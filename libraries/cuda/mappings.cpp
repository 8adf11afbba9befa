// Reserved addresses, and the pages that are mapped into them.
#include "api.hpp"
#include "backends/common/runtime/locked.hpp"
#include "pages.hpp"

namespace lockstep::detail::cuda {

struct Mapping {
  size_t bytes;
  std::shared_ptr<Pages> pages;
  Access access{};
};

struct AddressSpace {
  struct Reservation {
    size_t bytes;
    // What the backend gave, which is more if it had to be aligned.
    void* taken;
    size_t taken_bytes;
  };

  std::map<uintptr_t, Reservation> reservations;
  std::map<uintptr_t, Mapping> mappings;
};

namespace {

using Space = runtime::Locked<AddressSpace>;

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
void tell_runtime(AddressSpace& space, Range range) {
  const auto none = space.mappings.end();
  for (auto entry = none; (entry = entry_at(space.mappings, range.begin - 1)) != none;) range.begin = entry->first;
  for (auto entry = none; (entry = space.mappings.find(range.end)) != none;) range.end += entry->second.bytes;
  std::vector<Run> runs;
  for (auto entry = space.mappings.lower_bound(range.begin); entry != space.mappings.lower_bound(range.end); ++entry) {
    const Mapping& mapping = entry->second;
    const Run run{static_cast<char*>(as_pointer(entry->first)), mapping.bytes, mapping.pages->properties.location.id,
                  mapping.access.widest()};
    if (!runs.empty() && runs.back().begin + runs.back().bytes == run.begin && runs.back().access == run.access) {
      runs.back().bytes += run.bytes;
    } else {
      runs.push_back(run);
    }
  }
  replace_runs(as_pointer(range.begin), range.end - range.begin, runs);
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
                entry->second.access.widest(),
                pages.properties.requestedHandleTypes};
}

void reserve_addresses(void** pointer, size_t bytes, size_t alignment, void* wanted, unsigned long long flags) {
  require(has_virtual_memory(), CUDA_ERROR_NOT_SUPPORTED);
  require(pointer != nullptr && bytes != 0 && (bytes | key_of(wanted)) % granularity == 0 &&
          (alignment & (alignment - 1)) == 0 && flags == 0);
  alignment = std::max(alignment, granularity);
  require(bytes <= PTRDIFF_MAX - alignment && alignment <= PTRDIFF_MAX, CUDA_ERROR_OUT_OF_MEMORY);
  // An address that is wanted is taken if it is free. Any other may need aligning.
  for (const size_t slack : {size_t{0}, alignment}) {
    void* const taken = take_addresses(bytes + slack, wanted);
    const size_t before = -key_of(taken) & (alignment - 1);
    if (before <= slack) {
      *pointer = static_cast<char*>(taken) + before;
      Space()->reservations[key_of(*pointer)] = {bytes, taken, bytes + slack};
      return;
    }
    give_addresses(taken, bytes);
  }
}

void free_addresses(void* pointer, size_t bytes) {
  const Range range(pointer, bytes);
  Space space;
  const auto entry = space->reservations.find(range.begin);
  require(entry != space->reservations.end() && entry->second.bytes == bytes && !has_mapping(*space, range));
  give_addresses(entry->second.taken, entry->second.taken_bytes);
  space->reservations.erase(entry);
}

void map_pages(void* pointer, size_t bytes, size_t offset, CUmemGenericAllocationHandle handle,
               unsigned long long flags) {
  const Range range(pointer, bytes);
  const std::shared_ptr<Pages> pages = find_pages(handle);
  require(offset == 0 && bytes == pages->bytes, CUDA_ERROR_NOT_SUPPORTED);
  Space space;
  require(flags == 0 && covers(space->reservations, range) && !has_mapping(*space, range));
  require(maps_across_reservations() ||
              entry_at(space->reservations, range.begin) == entry_at(space->reservations, range.end - 1),
          CUDA_ERROR_NOT_SUPPORTED);
  pages->map_at(pointer);
  space->mappings[range.begin] = {bytes, pages};
  tell_runtime(*space, range);
}

// Queued work may still use what is taken away.
void unmap_pages(void* pointer, size_t bytes) {
  const Range range(pointer, bytes);
  wait_for_devices();
  Space space;
  require(covers(space->reservations, range) && !splits_mapping(*space, range));
  for (auto entry = space->mappings.lower_bound(range.begin); entry != space->mappings.lower_bound(range.end);) {
    unmap_range(as_pointer(entry->first), entry->second.bytes);
    entry = space->mappings.erase(entry);
  }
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
  for (auto entry = space->mappings.find(range.begin); entry != space->mappings.lower_bound(range.end); ++entry) {
    Mapping& mapping = entry->second;
    for (size_t i = 0; i < count; ++i) mapping.access.by_device[accesses[i].location.id] = accesses[i].flags;
    protect_range(as_pointer(entry->first), *mapping.pages, mapping.access);
  }
  tell_runtime(*space, range);
}

void get_access(unsigned long long* flags, const CUmemLocation* location, const void* pointer) {
  const CUdevice device = device_at(input(location));
  Space space;
  const auto entry = entry_at(space->mappings, key_of(pointer));
  require(entry != space->mappings.end());
  const auto& granted = entry->second.access.by_device;
  output(flags) = granted.count(device) != 0 ? granted.at(device) : CU_MEM_ACCESS_FLAGS_PROT_NONE;
}

void retain_pages(CUmemGenericAllocationHandle* handle, const void* pointer) {
  Space space;
  const auto entry = entry_at(space->mappings, key_of(pointer));
  require(handle != nullptr && entry != space->mappings.end());
  *handle = hold(entry->second.pages);
}

}  // namespace lockstep::detail::cuda
