// What virtual memory needs of a backend. The arguments have been checked.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "calls.hpp"

namespace lockstep::detail::cuda {

bool has_virtual_memory();

// Whether one mapping may begin in one reservation and end in the next.
bool maps_across_reservations();

// No allocation has had it.
uint64_t new_serial();

// The memory that cuMemCreate makes. It lives while the program holds its handle, or has it mapped.
struct Pages {
  CUmemAllocationProp properties;
  size_t bytes;
  uint64_t serial = new_serial();  // Also the handle.

  Pages(const CUmemAllocationProp& properties, size_t bytes) : properties(properties), bytes(bytes) {}
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  virtual ~Pages() = default;

  virtual void map_at(void* pointer) const = 0;
  // A new file descriptor, by which any process can import them.
  virtual int export_file() const = 0;
};

std::shared_ptr<Pages> make_pages(const CUmemAllocationProp& properties, size_t bytes);
std::shared_ptr<Pages> open_pages(const CUmemAllocationProp& properties, size_t bytes, int file);

// The addresses begin at `wanted` if that is free.
void* take_addresses(size_t bytes, void* wanted);
void give_addresses(void* pointer, size_t bytes);

// What each device may do. One that is not named has no access.
struct Access {
  std::map<CUdevice, CUmemAccess_flags> by_device;

  CUmemAccess_flags widest() const {
    CUmemAccess_flags all = CU_MEM_ACCESS_FLAGS_PROT_NONE;
    for (const auto& [device, flags] : by_device) all = std::max(all, flags);
    return all;
  }
};

// These two take one whole mapping.
void protect_range(void* pointer, const Pages& pages, const Access& access);
void unmap_range(void* pointer, size_t bytes);

// Neighbouring mappings with the same access. To the runtime they are one allocation, so a copy may run across them.
struct Run {
  char* begin;
  size_t bytes;
  CUdevice device;
  CUmemAccess_flags access;
};

// Tells the runtime that these are all the runs in the range.
void replace_runs(void* pointer, size_t bytes, const std::vector<Run>& runs);

void wait_for_devices();

}  // namespace lockstep::detail::cuda
