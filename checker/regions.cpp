#include "regions.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "backends/openmp/runtime/lifetime.hpp"

namespace lockstep::detail::checker {
namespace {

constexpr size_t chunk_bytes = Arena::chunk_bytes;
constexpr size_t largest_arena = size_t{1} << 40;
constexpr size_t smallest_arena = size_t{1} << 28;
constexpr size_t widest_gap = size_t{1} << 30;
constexpr int lazily = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

struct Regions {
  std::mutex mutex;
  Cell* cells = nullptr;
  std::atomic<uint8_t>* written = nullptr;
  std::map<size_t, std::unique_ptr<Region>> by_first_chunk;
  size_t next_chunk = 0;

  std::map<std::pair<const char*, size_t>, Region> outside;
  std::map<const char*, const char*> symbol_names;
  std::set<const char*> margins;
};

size_t chunks_for(size_t bytes) { return (bytes + chunk_bytes - 1) / chunk_bytes; }
size_t gap_chunks(size_t bytes) { return chunks_for(std::clamp<size_t>(bytes, 1, widest_gap)); }
size_t span_chunks(size_t bytes) { return chunks_for(bytes) + 2 * gap_chunks(bytes); }

// Unlike madvise, this gives the page tables back too.
void wipe(void* begin, size_t bytes) {
  if (mmap(begin, bytes, PROT_READ | PROT_WRITE, lazily | MAP_FIXED, -1, 0) == MAP_FAILED)
    madvise(begin, bytes, MADV_DONTNEED);
}

// Takes the next chunks that no live region has, and forgets the freed ones that had them.
std::optional<size_t> take_chunks(Regions& regions, size_t count) {
  auto& table = regions.by_first_chunk;
  const size_t total = arena.bytes / chunk_bytes;
  size_t first = regions.next_chunk;
  for (int laps = 0; laps < 2;) {
    if (count > total - first) {
      first = 0;
      ++laps;
      continue;
    }
    const auto entry = table.lower_bound(first);
    if (entry == table.end() || entry->first >= first + count) {
      regions.next_chunk = first + count;
      return first;
    }
    const size_t span = span_chunks(entry->second->capacity);
    if (entry->second->is_freed) {
      std::fill_n(arena.owners + entry->first, span, nullptr);
      wipe(arena.begin + entry->first * chunk_bytes, span * chunk_bytes);
      table.erase(entry);
    } else {
      first = entry->first + span;
    }
  }
  return std::nullopt;
}

}  // namespace

Arena arena;

void* reserve(size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, lazily, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  return memory;
}

bool open_arena() {
  for (size_t bytes = largest_arena; bytes >= smallest_arena; bytes /= 2) {
    const size_t words = bytes / word_bytes, table_bytes = bytes / chunk_bytes * sizeof(uintptr_t);
    char* const memory = static_cast<char*>(reserve(bytes + words * (sizeof(Cell) + 1) + table_bytes));
    if (memory == nullptr) continue;
    Regions& regions = immortal<Regions>();
    regions.cells = reinterpret_cast<Cell*>(memory + bytes);
    regions.written = reinterpret_cast<std::atomic<uint8_t>*>(regions.cells + words);
    arena = {memory, bytes, reinterpret_cast<Region**>(regions.written + words)};
    return true;
  }
  return false;
}

Region* allocate_region(size_t bytes, Space space, Trace made_at) {
  Regions& regions = immortal<Regions>();
  const std::lock_guard lock(regions.mutex);
  const std::optional<size_t> first = bytes < arena.bytes ? take_chunks(regions, span_chunks(bytes)) : std::nullopt;
  if (!first) return nullptr;
  Region& region = *(regions.by_first_chunk[*first] = std::make_unique<Region>());
  const size_t offset = (*first + gap_chunks(bytes)) * chunk_bytes;
  region.begin = arena.begin + offset;
  region.bytes = region.capacity = bytes;
  region.cells = regions.cells + offset / word_bytes;
  region.written = regions.written + offset / word_bytes;
  region.space = space;
  // The host writes to these in ways that the checker cannot see.
  region.is_all_written = space == Space::managed || space == Space::pinned;
  region.made_at = std::move(made_at);
  std::fill_n(arena.owners + *first, span_chunks(bytes), &region);
  if (bytes >= 4 * chunk_bytes) {
    madvise(region.begin, bytes, MADV_HUGEPAGE);
    madvise(region.cells, bytes / word_bytes * sizeof(Cell), MADV_HUGEPAGE);
  }
  return &region;
}

void free_region(Region& region, Trace freed_at) {
  const std::lock_guard lock(immortal<Regions>().mutex);
  if (region.is_freed) return;
  region.bytes = 0;
  region.is_freed = true;
  region.freed_at = std::move(freed_at);
  const size_t gap = gap_chunks(region.capacity) * chunk_bytes, span = span_chunks(region.capacity) * chunk_bytes;
  wipe(region.begin - gap, span);
  wipe(region.cells - gap / word_bytes, span / word_bytes * sizeof(Cell));
  wipe(region.written - gap / word_bytes, span / word_bytes);
}

std::vector<const Region*> live_regions() {
  Regions& regions = immortal<Regions>();
  const std::lock_guard lock(regions.mutex);
  std::vector<const Region*> live;
  for (const auto& [chunk, region] : regions.by_first_chunk) {
    if (!region->is_freed) live.push_back(region.get());
  }
  return live;
}

Region* region_outside_arena(const void* address) {
  const std::optional<runtime::Allocation> allocation = runtime::allocations().find(address);
  if (!allocation) return nullptr;
  Regions& regions = immortal<Regions>();
  const std::lock_guard lock(regions.mutex);
  Region& region = regions.outside[{allocation->begin, allocation->bytes}];
  if (region.cells != nullptr) return &region;
  const size_t words = allocation->bytes / word_bytes + 1;
  constexpr size_t few_words = 4096;
  region.cells = words < few_words ? new Cell[words]() : static_cast<Cell*>(reserve(words * sizeof(Cell)));
  if (region.cells == nullptr) throw std::bad_alloc();
  region.begin = allocation->begin;
  region.bytes = region.capacity = allocation->bytes;
  region.space = allocation->is_symbol ? Space::symbol : Space::foreign;
  region.is_all_written = true;
  if (allocation->is_symbol && allocation->kind == runtime::MemoryKind::device) region.set_home(allocation->home);
  const auto name = regions.symbol_names.find(region.begin);
  if (name != regions.symbol_names.end()) region.name = name->second;
  return &region;
}

const char* name_of_symbol(const void* variable) {
  const Region* const region = region_outside_arena(variable);
  return region != nullptr ? region->name : nullptr;
}

const Region* symbol_beside(const void* address) {
  const char* const byte = static_cast<const char*>(address);
  const char *before = nullptr, *after = nullptr;
  {
    Regions& regions = immortal<Regions>();
    const std::lock_guard lock(regions.mutex);
    const auto margin = regions.margins.upper_bound(byte - variable_margin);
    if (margin == regions.margins.end() || *margin > byte) return nullptr;
    const auto next = regions.symbol_names.upper_bound(byte);
    if (next != regions.symbol_names.end()) after = next->first;
    if (next != regions.symbol_names.begin()) before = std::prev(next)->first;
  }
  const Region* const lower = region_outside_arena(before);
  const bool is_nearer =
      lower != nullptr && (after == nullptr || byte - lower->begin - lower->bytes < 1UL * (after - byte));
  return is_nearer ? lower : region_outside_arena(after);
}

void name_symbol(const DeviceVariable& variable) {
  Regions& regions = immortal<Regions>();
  const std::lock_guard lock(regions.mutex);
  const char* const begin = static_cast<const char*>(variable.storage);
  regions.symbol_names[begin] = variable.name;
  if (variable.has_margins) regions.margins.insert({begin - variable_margin, begin + variable.bytes});
}

void Region::note_written(size_t offset, size_t count) const {
  const size_t end = offset + count;
  for (; offset < end && offset % word_bytes != 0; ++offset) written[offset / word_bytes] |= 1 << offset % word_bytes;
  const size_t words = (end - offset) / word_bytes;
  std::memset(static_cast<void*>(written + offset / word_bytes), 15, words);
  offset += words * word_bytes;
  if (offset < end) written[offset / word_bytes] |= (1 << (end - offset)) - 1;
}

std::string Region::describe() const {
  const std::string size = std::to_string(space == Space::dynamic_shared ? bytes : capacity) + " bytes of ";
  const std::string quoted = name != nullptr ? " '" + std::string(name) + "'" : "";
  const char* kind = "device memory";
  switch (space) {
    case Space::dynamic_shared: return "the launch's " + size + "dynamic shared memory";
    case Space::static_shared: return size + "shared memory" + quoted + ", declared at " + place_of(made_at);
    case Space::symbol: return size + "the device variable" + quoted;
    case Space::foreign: return size + "registered or imported memory";
    case Space::managed: kind = "managed memory"; break;
    case Space::pinned: kind = "pinned memory"; break;
    case Space::device:
    case Space::heap: break;
  }
  return size + kind + ", allocated at " + place_of(made_at) + (is_freed ? " and freed at " + place_of(freed_at) : "");
}

}  // namespace lockstep::detail::checker
