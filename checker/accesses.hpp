// Checks one access: where it leads, whether anything wrote there, and whether it races.
#pragma once

#include <cstring>

#include "races.hpp"

namespace lockstep::detail::checker {

// For an address that is in no live region of the arena. Gives its region, or reports it if it may not be used.
Region* find_elsewhere(Worker& worker, const char* address, size_t bytes, bool is_write, const void* place);

// For a region of another device than the kernel's.
void check_peer_access(Worker& worker, const Region& region, const char* address, size_t bytes, bool is_write,
                       const void* place);

void check_on_host(const char* address, size_t bytes, bool is_write, const void* place);
void report_misaligned(Worker& worker, const void* address, size_t alignment, const void* place);

// Null for a thread's own variables, for constants, and after a report.
__attribute__((always_inline)) inline Region* region_of(Worker& worker, const char* address, size_t bytes,
                                                        bool is_write, const void* place) {
  const bool in_arena = arena.holds(address);
  if (!in_arena && worker.is_private(address)) return nullptr;
  Region* region = in_arena ? arena.owner(address) : nullptr;
  if (region == nullptr || !region->holds(address, bytes))
    region = find_elsewhere(worker, address, bytes, is_write, place);
  if (region != nullptr && (region->strangers & worker.device) != 0) {
    check_peer_access(worker, *region, address, bytes, is_write, place);
  }
  return region;
}

// How many unwritten bytes in a row a read may cross, after its first, since they may be a struct's padding.
constexpr size_t padding_of(size_t bytes) { return bytes > 16 && bytes % 16 == 0 ? 15 : 7; }

// For an access that reads `bytes`, or none.
void check_written(Worker& worker, Region& region, const char* address, size_t bytes, size_t padding, Site site);

template <Access access>
__attribute__((always_inline)) inline void check_in(Worker& worker, Region& region, const char* address, size_t bytes,
                                                    size_t padding, Site site) {
  const Target target{region, address, bytes};
  const size_t begin = address - region.begin, end = begin + bytes;
  if (access == Access::read) worker.recent_read(address) = {address, site};
  if (access == Access::strong_read && !region.is_shared()) worker.has_looked_back = true;
  if (access == Access::write) worker.storing.store(address, std::memory_order_relaxed);
  check_written(worker, region, address, writes(access) ? 0 : bytes, padding, site);
  for (size_t offset = begin; offset < end;) {
    const size_t skipped = offset % word_bytes, count = std::min(word_bytes - skipped, end - offset);
    const unsigned chosen = ((1U << count) - 1) << skipped;
    if (writes(access) && !region.is_all_written.load(std::memory_order_relaxed)) {
      std::atomic<uint8_t>& written = region.written[offset / word_bytes];
      const uint8_t before = written.load(std::memory_order_relaxed);
      if (before != 15 && chosen == 15) written.store(15, std::memory_order_relaxed);
      if (before != 15 && chosen != 15) written |= chosen;
    }
    const Record own = worker.identity.of(site, access, chosen);
    Cell& cell = region.cells[offset / word_bytes];
    region.is_shared() ? check_word<access>(worker, target, cell, own, true)
                       : check_word<access>(worker, target, cell, own, false);
    offset += count;
  }
}

// A plain read or write, by a kernel or the host, which is about to be made.
template <Access access>
__attribute__((always_inline)) inline void check_plain(const void* pointer, size_t bytes, size_t padding,
                                                       const void* place) {
  const char* const address = static_cast<const char*>(pointer);
  Worker* const worker = watching;
  if (worker == nullptr) {
    if (arena.holds(address)) check_on_host(address, bytes, writes(access), place);
    return;
  }
  Region* const region = region_of(*worker, address, bytes, writes(access), place);
  if (region == nullptr) return;
  if (writes(access)) settle_store(*worker);
  check_in<access>(*worker, *region, address, bytes, padding, worker->sites[place]);
}

void check_read(const void* address, size_t bytes, const void* place);
void check_write(const void* address, size_t bytes, const void* place);

}  // namespace lockstep::detail::checker
