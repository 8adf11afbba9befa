// The memory that the runtime knows of, by address.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "../../common/runtime/memory.hpp"
#include "topology.hpp"

namespace lockstep::detail::runtime {

// Memory that is opened to other devices as a whole: a pool's, or all the rest of one device's.
using Domain = uintptr_t;
constexpr Domain domain_of_device(int device) { return static_cast<Domain>(device); }

// Whose an allocation is. Host and managed memory belong to the device that was current, until its reset.
struct Home {
  int device = current_device;
  Domain pool = 0;  // The pool's handle, which is above any device's number.

  Domain domain() const { return pool != 0 ? pool : domain_of_device(device); }
};

// A number that no other allocation has had.
uint64_t next_serial();

struct Allocation {
  char* begin;
  size_t bytes;
  MemoryKind kind;
  unsigned flags = 0;
  bool is_symbol = false;
  void* owned = nullptr;  // What to free, if the runtime allocated it.
  Home home{};
  DeviceSet visitors = 0;  // Other devices whose streams have been given work on it.
  size_t owned_bytes = 0;
  uint64_t serial = next_serial();
  bool is_mapped = false;  // By cuMemMap, so only cuMemUnmap ends it.
  bool is_read_only = false;

  bool is_host() const { return kind == MemoryKind::pinned || kind == MemoryKind::registered; }
  // Whether `count` bytes fit from `pointer`, which lies inside.
  bool has_room(const void* pointer, size_t count) const {
    return count <= bytes - (static_cast<const char*>(pointer) - begin);
  }
};

class Allocations {
 public:
  // Aligned to 256 bytes. Throws std::bad_alloc.
  void* allocate(size_t bytes, MemoryKind kind, unsigned flags, Home home = {});

  // Notes memory that is someone else's, unless it overlaps a known allocation, which is then returned.
  std::optional<Allocation> add(const Allocation& allocation);

  // False if nothing begins there.
  bool remove(const void* begin);

  // Puts these in the place of all that begin in the range, in one step.
  void replace(const void* begin, size_t bytes, const std::vector<Allocation>& replacements);

  // Counts memory that lies elsewhere against a device's total. Taking throws std::bad_alloc.
  void take(int device, size_t bytes);
  void give_back(int device, size_t bytes);

  std::vector<Allocation> all_of(int device);

  void note_visitor(const void* begin, int visitor);
  void note_visitor_of_all(int device, int visitor);

  // The allocation that `pointer` lies in.
  std::optional<Allocation> find(const void* pointer);

  // Whether `pointer` lies in an allocation, at its end, or below the next by no more than that one's size.
  bool is_near(const void* pointer);

  // Each device's.
  size_t total_bytes();
  size_t free_bytes(int device);

 private:
  using Table = std::map<uintptr_t, Allocation>;

  std::mutex mutex_;
  Table table_;
  size_t allocated_bytes_[max_devices] = {};
};

Allocations& allocations();

}  // namespace lockstep::detail::runtime
