#include "kernel_heap.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory_resource>
#include <mutex>

#include "lifetime.hpp"
#include "territory.hpp"

namespace lockstep::detail::runtime {
namespace {

// Stands just before what the kernel is given.
struct alignas(16) Header {
  char* block;
  uint64_t bytes : 56;
  uint64_t shelf : 8;
};

constexpr size_t largest_request = size_t{1} << 54;
constexpr size_t largest_shelved = 4096;

// A pointer to the whole block stands just before its aligned part.
class TerritoryResource final : public std::pmr::memory_resource {
  void* do_allocate(size_t bytes, size_t alignment) override {
    char* const block = static_cast<char*>(allocate_in_territory(bytes + alignment + sizeof block));
    if (block == nullptr) throw std::bad_alloc();
    char* const begin = block + sizeof block + (-reinterpret_cast<uintptr_t>(block + sizeof block) & (alignment - 1));
    reinterpret_cast<char**>(begin)[-1] = block;
    return begin;
  }
  void do_deallocate(void* begin, size_t bytes, size_t alignment) override {
    free_in_territory(static_cast<char**>(begin)[-1], bytes + alignment + sizeof(char*));
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

// Cores use different shelves. A synchronized_pool_resource would free a thread's blocks when that thread ends.
struct alignas(64) Shelf {
  std::mutex mutex;
  std::pmr::unsynchronized_pool_resource pool{{0, largest_shelved}, &immortal<TerritoryResource>()};
};
using Shelves = std::array<Shelf, 64>;

void* allocate(size_t bytes, size_t alignment) {
  const size_t total = (bytes + sizeof(Header) - 1) / sizeof(Header) * sizeof(Header) + alignment;
  Shelves& shelves = immortal<Shelves>();
  const size_t shelf = static_cast<size_t>(sched_getcpu()) % shelves.size();
  const std::lock_guard lock(shelves[shelf].mutex);
  char* const block = static_cast<char*>(shelves[shelf].pool.allocate(total, alignof(Header)));
  char* const begin = block + alignment - reinterpret_cast<uintptr_t>(block) % alignment;
  reinterpret_cast<Header*>(begin)[-1] = {block, total, shelf};
  return begin;
}

}  // namespace
}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

void* lockstep_malloc(size_t bytes) { return lockstep_aligned_malloc(bytes, alignof(Header)); }

void* lockstep_aligned_malloc(size_t bytes, size_t alignment) {
  if (__builtin_popcountl(alignment) != 1 || std::max(bytes, alignment) > largest_request) return nullptr;
  alignment = std::max(alignment, sizeof(Header));
  if (has_address_sanitizer()) {
    void* begin = nullptr;
    return posix_memalign(&begin, alignment, bytes) == 0 ? begin : nullptr;
  }
  try {
    return allocate(std::max<size_t>(bytes, 1), alignment);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void lockstep_free(void* pointer) {
  if (pointer == nullptr || has_address_sanitizer() || !may_be_in_territory(pointer)) return std::free(pointer);
  const Header header = static_cast<Header*>(pointer)[-1];
  Shelf& shelf = lockstep::detail::immortal<Shelves>()[header.shelf];
  const std::lock_guard lock(shelf.mutex);
  shelf.pool.deallocate(header.block, header.bytes, alignof(Header));
}
