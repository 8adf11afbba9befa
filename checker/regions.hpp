// The memory that kernels may use, each piece with its shadow.
//
// Allocations and shared variables lie far apart in one arena. All of it is mapped and addresses are not used again
// until it runs out, so a stray or late access harms nothing and shows which allocation it meant.
#pragma once

#include <string>

#include "backends/common/places/places.hpp"
#include "backends/openmp/runtime/allocations.hpp"
#include "compiler/entry_points.hpp"
#include "record.hpp"

namespace lockstep::detail::checker {

enum class Space : uint8_t { device, managed, pinned, heap, symbol, foreign, static_shared, dynamic_shared };

struct Region {
  char* begin = nullptr;
  size_t bytes = 0;  // Zero once freed.
  Cell* cells = nullptr;
  std::atomic<uint8_t>* written = nullptr;  // For each word, a bit for each byte.
  Space space = Space::device;
  std::atomic<bool> is_all_written{false};
  runtime::DeviceSet strangers = 0;  // The devices that need to be given access.
  Stamp user = 0;                    // Of shared memory: the first stamp of the block that `written` is about.

  size_t capacity = 0;
  bool is_freed = false;
  const char* name = nullptr;
  Trace made_at, freed_at;
  runtime::Home home{0};

  void set_home(runtime::Home place) {
    home = place;
    strangers = ~runtime::only(place.device);
  }

  bool is_shared() const { return space >= Space::static_shared; }
  bool holds(const void* address, size_t count) const {
    const size_t offset = static_cast<const char*>(address) - begin;
    return offset < bytes && count <= bytes - offset;
  }

  void note_written(size_t offset, size_t count) const;
  std::string describe() const;
};

struct Arena {
  static constexpr size_t chunk_bytes = size_t{1} << 20;

  char* begin;
  size_t bytes;
  Region** owners;  // By chunk. A region's chunks include the gaps round it.

  bool holds(const void* address) const { return offset(address) < bytes; }
  Region* owner(const void* address) const { return owners[offset(address) / chunk_bytes]; }
  size_t offset(const void* address) const {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(begin);
  }
};

extern Arena arena;

// Zeros that take no memory until they are touched. Null if the system refuses.
void* reserve(size_t bytes);

// False if the system refuses.
bool open_arena();

// Null if there is no room. The region's description lasts until its addresses are used again.
Region* allocate_region(size_t bytes, Space space, Trace made_at);
void free_region(Region& region, Trace freed_at);
std::vector<const Region*> live_regions();

// For memory that the runtime knows and the arena does not hold: a __device__ variable, registered host memory, or
// another process's. Null for any other address.
Region* region_outside_arena(const void* address);

// Null if the variable's file was not built with --check.
void name_symbol(const DeviceVariable& variable);
const char* name_of_symbol(const void* variable);

// The __device__ variable in whose margin the address lies, if any.
const Region* symbol_beside(const void* address);

}  // namespace lockstep::detail::checker
