// What is known of the memory that a pointer leads to.
#pragma once

#include <optional>
#include <vector>

#include "../../common/runtime/memory.hpp"
#include "rocm.hpp"

namespace lockstep::detail::runtime {

struct Allocation {
  char* begin;
  size_t bytes;
  MemoryKind kind;
  int device;
  unsigned flags = 0;  // Those of host memory, as the program gave them.
  bool is_variable = false;
  uint64_t serial = 0;     // No other recorded allocation has had it.
  bool is_mapped = false;  // By cuMemMap, so only cuMemUnmap ends it. It may be several mappings that touch.
  bool is_readable = true, is_writable = true;

  bool is_host() const { return kind == MemoryKind::pinned || kind == MemoryKind::registered; }

  // The pointer lies in the allocation.
  bool has_room(const void* pointer, size_t wanted) const {
    return wanted <= bytes - static_cast<size_t>(static_cast<const char*>(pointer) - begin);
  }
};

// Finds what HIP source or a ROCm library has allocated, too.
std::optional<Allocation> find_allocation(const void* pointer);

// The mapping's own record holds what ROCm does not tell: exact sizes, flags, the devices of variables, and what a
// reset must release.
void add_allocation(const Allocation& allocation);
void remove_allocation(const void* begin);

// Puts these in the place of all that begin in the range, in one step.
void replace_allocations(const void* begin, size_t bytes, const std::vector<Allocation>& replacements);

uint64_t next_serial();

// One of the recorded allocations that have a byte in this range.
std::optional<Allocation> find_recorded(const void* pointer, size_t bytes);

// Device memory that the recorder does not take for an allocation of the program's. hipFree releases it.
char* allocate_unrecorded(size_t bytes);

}  // namespace lockstep::detail::runtime
