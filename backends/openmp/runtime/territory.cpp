#include "territory.hpp"

#include <sys/auxv.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "free_ranges.hpp"
#include "lifetime.hpp"

// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" __attribute__((weak)) void __asan_poison_memory_region(const volatile void* begin, size_t bytes);

namespace lockstep::detail::runtime {
namespace {

using Range = FreeRanges::Range;

constexpr size_t grain = 16;
constexpr size_t mapping_unit = size_t{2} << 20;
// Smaller blocks keep their pages when they are freed, until twice this much is idle.
constexpr size_t large_block = size_t{32} << 20;

size_t round_up(size_t value, size_t unit) { return (value + unit - 1) / unit * unit; }

// The whole units that lie in a range. It may end before it begins.
Range inner(Range range, size_t unit) { return {round_up(range.begin, unit), range.end / unit * unit}; }

// The units that a range touches.
Range outer(Range range, size_t unit) { return {range.begin / unit * unit, round_up(range.end, unit)}; }

// NOLINTNEXTLINE(performance-no-int-to-ptr)
void* as_pointer(uintptr_t address) { return reinterpret_cast<void*>(address); }

// The fourth eighth of the address space, whose top is just above the first stack. Linux puts programs at two thirds,
// and mappings down from the top, down from a sixth or up from a third. Nothing is reserved, so `ulimit -v` counts only
// what is in use.
Range find_bounds() {
  const uintptr_t eighth = uintptr_t{1} << (61 - __builtin_clzl(getauxval(AT_RANDOM)));
  return {3 * eighth, 4 * eighth};
}

class Territory {
 public:
  Territory() { unmapped_.add({bounds_.begin + bounds_.bytes() / 4, bounds_.end}); }

  void* allocate(size_t bytes) {
    const std::lock_guard lock(mutex_);
    const Range last = std::exchange(last_freed_, {});
    if (last.bytes() == bytes) return as_pointer(last.begin);
    make_idle(last);
    for (;;) {
      if (const std::optional<uintptr_t> begin = idle_.take(bytes)) {
        resident_.remove(outer({*begin, *begin + bytes}, page_bytes_));
        return as_pointer(*begin);
      }
      if (map(round_up(bytes, mapping_unit))) continue;
      const std::optional<Range> idle = idle_.largest();
      if (!idle || !unmap_within(*idle)) return nullptr;
    }
  }

  void free(Range block) {
    const std::lock_guard lock(mutex_);
    make_idle(block.bytes() < large_block ? std::exchange(last_freed_, block) : block);
  }

  bool may_hold(uintptr_t address) const {
    return address - bounds_.begin < bounds_.bytes() || is_scattered_.load(std::memory_order_relaxed);
  }

 private:
  void make_idle(Range block) {
    if (block.bytes() == 0) return;
    const Range idle = idle_.add(block);
    const Range whole = inner(idle, page_bytes_), touched = outer(block, page_bytes_);
    const Range pages{std::max(whole.begin, touched.begin), std::min(whole.end, touched.end)};
    if (pages.begin < pages.end) resident_.add(pages);
    if (block.bytes() >= large_block || idle.bytes() >= 2 * large_block) unmap_within(idle);
    if (resident_.bytes() >= 2 * large_block) discard_idle_pages();
  }

  // They lie between blocks that are in use, and unmapping them would take one of the process's few mappings each.
  void discard_idle_pages() {
    while (const std::optional<Range> pages = resident_.largest()) {
      madvise(as_pointer(pages->begin), pages->bytes(), MADV_DONTNEED);
      resident_.remove(*pages);
    }
  }

  bool map(size_t bytes) {
    const std::optional<uintptr_t> wanted = unmapped_.take(bytes);
    void* const pages =
        mmap(as_pointer(wanted.value_or(0)), bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
      if (wanted) unmapped_.add({*wanted, *wanted + bytes});
      return false;
    }
    const auto begin = reinterpret_cast<uintptr_t>(pages);
    if (begin != wanted) is_scattered_ = true;
    idle_.add({begin, begin + bytes});
    return true;
  }

  bool unmap_within(Range idle) {
    const Range pages = inner(idle, mapping_unit);
    if (pages.begin >= pages.end || munmap(as_pointer(pages.begin), pages.bytes()) != 0) return false;
    idle_.remove(pages);
    resident_.remove(pages);
    if (!is_scattered_) unmapped_.add(pages);
    return true;
  }

  const Range bounds_ = find_bounds();
  const size_t page_bytes_ = getauxval(AT_PAGESZ);
  std::atomic<bool> is_scattered_{has_address_sanitizer()};  // Some memory lies outside the bounds.
  std::mutex mutex_;
  FreeRanges idle_, unmapped_;
  FreeRanges resident_;  // The idle pages that the system has not been given back.
  Range last_freed_{};   // Not yet idle, since the next request is often for the same size.
};

}  // namespace

void* allocate_in_territory(size_t bytes) {
  if (has_address_sanitizer()) return std::malloc(bytes);
  return bytes <= PTRDIFF_MAX ? immortal<Territory>().allocate(round_up(bytes, grain)) : nullptr;
}

void free_in_territory(void* pointer, size_t bytes) {
  if (has_address_sanitizer()) return std::free(pointer);
  const auto begin = reinterpret_cast<uintptr_t>(pointer);
  immortal<Territory>().free({begin, begin + round_up(bytes, grain)});
}

bool may_be_in_territory(const void* address) {
  return immortal<Territory>().may_hold(reinterpret_cast<uintptr_t>(address));
}

bool has_address_sanitizer() { return __asan_poison_memory_region != nullptr; }

void forbid_margin(const void* begin, size_t bytes) {
  if (has_address_sanitizer()) __asan_poison_memory_region(begin, bytes);
}

}  // namespace lockstep::detail::runtime
