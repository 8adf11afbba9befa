#include "allocations.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <new>

#include "ipc.hpp"
#include "lifetime.hpp"
#include "machine.hpp"
#include "observer.hpp"
#include "rehearsal.hpp"
#include "territory.hpp"

namespace lockstep::detail::runtime {
namespace {

constexpr size_t alignment = 256;
constexpr size_t page_bytes = 4096;
constexpr size_t huge_page_bytes = size_t{2} << 20;

uintptr_t key(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

char* align_up(void* pointer, size_t boundary) {
  return static_cast<char*>(pointer) + (-key(pointer) & (boundary - 1));
}

// Kernels walk large arrays in strides, which would miss the TLB on every small page.
void prefer_huge_pages(char* begin, size_t bytes) {
  if (bytes < 2 * huge_page_bytes) return;
  char* first = align_up(begin, huge_page_bytes);
  madvise(first, (begin + bytes - first) / huge_page_bytes * huge_page_bytes, MADV_HUGEPAGE);
}

struct Placed {
  char* begin;
  void* owned;
  size_t owned_bytes;
};

Placed place(size_t bytes, MemoryKind kind, size_t live_allocations) {
  // A processor takes a load for dependent on a recent store to the same place in another page. That would slow a
  // kernel whose output lies a little further into its pages than its input, so large arrays all begin a page.
  const size_t boundary = bytes >= 16 * page_bytes ? page_bytes : alignment;
  // The slack after the end makes the small overruns that a GPU forgives harmless here too.
  const size_t padded = (bytes + alignment - 1) / alignment * alignment + boundary;
  const size_t margin = margin_for_sharing(bytes, kind, live_allocations);
  void* owned = allocate_in_territory(padded + 2 * margin);
  if (owned == nullptr) throw std::bad_alloc();
  forbid_margin(owned, margin);
  forbid_margin(static_cast<char*>(owned) + margin + padded, margin);
  char* begin = align_up(owned, boundary) + margin;
  prefer_huge_pages(begin, bytes);
  return {begin, owned, padded + 2 * margin};
}

// The checker leaves more than any margin round its memory.
Placed place_for_checker(size_t bytes, MemoryKind kind, Home home) {
  char* begin = observer->allocate(bytes, kind, home);
  if (begin == nullptr) throw std::bad_alloc();
  return {begin, begin - margin_for_sharing(bytes, kind, 0), 0};
}

}  // namespace

Allocations& allocations() { return immortal<Allocations>(); }

uint64_t next_serial() {
  static std::atomic<uint64_t> last{0};
  return ++last;
}

size_t Allocations::total_bytes() {
  static const size_t limit = memory_limit() / topology().installed;
  return rehearsed_gpu() != nullptr ? std::min(limit, rehearsed_gpu()->memory_mib << 20) : limit;
}

size_t Allocations::free_bytes(int device) {
  const std::lock_guard lock(mutex_);
  return total_bytes() - allocated_bytes_[device];
}

void* Allocations::allocate(size_t bytes, MemoryKind kind, unsigned flags, Home home) {
  const std::lock_guard lock(mutex_);
  if (bytes > total_bytes() - allocated_bytes_[home.device]) throw std::bad_alloc();
  const Placed placed = observer != nullptr ? place_for_checker(bytes, kind, home) : place(bytes, kind, table_.size());
  table_.insert_or_assign(key(placed.begin), Allocation{placed.begin, bytes, kind, flags, false, placed.owned, home, 0,
                                                        placed.owned_bytes});
  allocated_bytes_[home.device] += bytes;
  return placed.begin;
}

std::optional<Allocation> Allocations::add(const Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  auto before_end = table_.lower_bound(key(allocation.begin) + allocation.bytes);
  if (before_end != table_.begin()) {
    --before_end;
    if (before_end->first + before_end->second.bytes > key(allocation.begin)) return before_end->second;
  }
  table_.emplace(key(allocation.begin), allocation);
  return std::nullopt;
}

bool Allocations::remove(const void* begin) {
  const std::lock_guard lock(mutex_);
  const auto entry = table_.find(key(begin));
  if (entry == table_.end()) return false;
  const Allocation& allocation = entry->second;
  if (end_sharing(begin) && allocation.owned != nullptr) {
    if (observer == nullptr || !observer->free(begin)) free_in_territory(allocation.owned, allocation.owned_bytes);
    allocated_bytes_[allocation.home.device] -= allocation.bytes;
  }
  table_.erase(entry);
  return true;
}

void Allocations::replace(const void* begin, size_t bytes, const std::vector<Allocation>& replacements) {
  const std::lock_guard lock(mutex_);
  table_.erase(table_.lower_bound(key(begin)), table_.lower_bound(key(begin) + bytes));
  for (const Allocation& allocation : replacements) table_.emplace(key(allocation.begin), allocation);
}

void Allocations::take(int device, size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (bytes > total_bytes() - allocated_bytes_[device]) throw std::bad_alloc();
  allocated_bytes_[device] += bytes;
}

void Allocations::give_back(int device, size_t bytes) {
  const std::lock_guard lock(mutex_);
  allocated_bytes_[device] -= bytes;
}

std::vector<Allocation> Allocations::all_of(int device) {
  const std::lock_guard lock(mutex_);
  std::vector<Allocation> found;
  for (const auto& [begin, allocation] : table_) {
    if (allocation.home.device == device) found.push_back(allocation);
  }
  return found;
}

void Allocations::note_visitor(const void* begin, int visitor) {
  const std::lock_guard lock(mutex_);
  const auto entry = table_.find(key(begin));
  if (entry != table_.end()) entry->second.visitors |= only(visitor);
}

void Allocations::note_visitor_of_all(int device, int visitor) {
  const std::lock_guard lock(mutex_);
  for (auto& [begin, allocation] : table_) {
    if (allocation.home.device == device) allocation.visitors |= only(visitor);
  }
}

std::optional<Allocation> Allocations::find(const void* pointer) {
  const std::lock_guard lock(mutex_);
  auto entry = table_.upper_bound(key(pointer));
  if (entry == table_.begin()) return std::nullopt;
  --entry;
  if (key(pointer) - entry->first >= entry->second.bytes) return std::nullopt;
  return entry->second;
}

bool Allocations::is_near(const void* pointer) {
  const std::lock_guard lock(mutex_);
  auto entry = table_.upper_bound(key(pointer));
  if (entry != table_.end() && entry->first - key(pointer) <= entry->second.bytes) return true;
  if (entry == table_.begin()) return false;
  --entry;
  return key(pointer) - entry->first <= entry->second.bytes;
}

}  // namespace lockstep::detail::runtime
