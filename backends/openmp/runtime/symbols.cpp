#include "symbols.hpp"

#include <link.h>

#include <algorithm>
#include <cstring>

#include "../../common/runtime/copies.hpp"
#include "allocations.hpp"
#include "api.hpp"
#include "lifetime.hpp"
#include "observer.hpp"

namespace lockstep::detail::runtime {
namespace {

struct Symbols {
  struct Entry {
    size_t bytes;
    std::vector<char> initial;  // Empty for all zeros.
    unsigned registrations;     // An inline variable has one from each file.
    VariableSpace space;
    std::map<int, char*> copies;  // By device.
  };
  using Entries = std::map<char*, Entry>;

  std::mutex mutex;
  Entries entries;                        // By device 0's storage.
  std::map<const void*, char*> storages;  // By the host's shadow.
  std::vector<void*> memory_of_copies;    // Never freed: at exit a kernel may outlive its symbols.
  std::atomic<uint64_t> removals{0};
};

// Every constant lies between these, and allocations lie far outside. So __isGlobal, which cuda::memcpy_async asks in
// each lane, takes no lock for an allocation. They change only under the lock of the symbols.
std::atomic<uintptr_t> constants_begin{UINTPTR_MAX}, constants_end{0};

void note_place(const char* begin, const Symbols::Entry& entry) {
  if (entry.space != VariableSpace::constant) return;
  const auto address = reinterpret_cast<uintptr_t>(begin);
  constants_begin = std::min<uintptr_t>(constants_begin, address);
  constants_end = std::max<uintptr_t>(constants_end, address + entry.bytes);
}

enum class Storage { other, initialised, zeroed };

// Asks the loader, since reading a large array to find that it is all zeros would be slow.
Storage storage_of(const void* pointer) {
  auto search = [](dl_phdr_info* module, size_t, void* address) {
    for (int i = 0; i < module->dlpi_phnum; ++i) {
      const auto& segment = module->dlpi_phdr[i];
      const uintptr_t offset = reinterpret_cast<uintptr_t>(address) - module->dlpi_addr - segment.p_vaddr;
      if (segment.p_type != PT_LOAD || offset >= segment.p_memsz) continue;
      return static_cast<int>(offset < segment.p_filesz ? Storage::initialised : Storage::zeroed);
    }
    return static_cast<int>(Storage::other);
  };
  return static_cast<Storage>(dl_iterate_phdr(search, const_cast<void*>(pointer)));
}

char* as_bytes(const volatile void* address) { return static_cast<char*>(const_cast<void*>(address)); }

// As aligned as the variable happens to be, with the slack that an allocation has.
char* allocate_copy(const char* variable, size_t bytes, int device) {
  void* begin = nullptr;
  if (observer != nullptr) {
    begin = observer->allocate_copy(variable, bytes, device);
  } else {
    const auto address = reinterpret_cast<uintptr_t>(variable);
    const size_t alignment = std::clamp<size_t>(address & -address, 256, 65536);
    size_t room = bytes + 2 * alignment;
    void*& owned = immortal<Symbols>().memory_of_copies.emplace_back();
    begin = owned = std::calloc(room, 1);
    if (begin != nullptr) std::align(alignment, bytes, begin, room);
  }
  if (begin == nullptr) throw std::bad_alloc();
  allocations().add({as_bytes(begin), bytes, MemoryKind::device, 0, true, nullptr, {device}});
  return as_bytes(begin);
}

// These three need the lock of the symbols.
char* copy_on(int device, Symbols::Entries::value_type& symbol);

// A variable that starts as a pointer to another points to the same device's.
void redirect_pointers(char* copy, size_t bytes, int device) {
  Symbols::Entries& entries = immortal<Symbols>().entries;
  for (size_t offset = 0; offset + sizeof(char*) <= bytes; offset += sizeof(char*)) {
    char* pointer = nullptr;
    std::memcpy(static_cast<void*>(&pointer), copy + offset, sizeof pointer);
    auto target = entries.upper_bound(pointer);
    if (target == entries.begin()) continue;
    --target;
    const size_t distance = reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(target->first);
    if (distance >= target->second.bytes) continue;
    pointer = copy_on(device, *target) + distance;
    std::memcpy(copy + offset, static_cast<const void*>(&pointer), sizeof pointer);
  }
}

// Writes only what has changed: a constant is read-only, and untouched pages take no memory.
void initialise(char* begin, const Symbols::Entry& entry, int device) {
  static constexpr char zeros[4096] = {};
  for (size_t offset = 0; offset < entry.bytes; offset += sizeof zeros) {
    const char* initial = entry.initial.empty() ? zeros : &entry.initial[offset];
    const size_t count = std::min(sizeof zeros, entry.bytes - offset);
    if (std::memcmp(begin + offset, initial, count) != 0) std::memcpy(begin + offset, initial, count);
  }
  if (device != 0) redirect_pointers(begin, entry.initial.size(), device);
}

char* copy_on(int device, Symbols::Entries::value_type& symbol) {
  auto& [variable, entry] = symbol;
  if (device == 0 || entry.space == VariableSpace::managed) return variable;
  if (const auto known = entry.copies.find(device); known != entry.copies.end()) return known->second;
  char* const begin = allocate_copy(variable, entry.bytes, device);
  entry.copies.emplace(device, begin);
  note_place(begin, entry);
  initialise(begin, entry, device);
  return begin;
}

// The object itself, if it is no symbol.
char* find_copy(const volatile void* variable, int device) {
  Symbols& symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  const auto symbol = symbols.entries.find(as_bytes(variable));
  return symbol != symbols.entries.end() ? copy_on(device, *symbol) : as_bytes(variable);
}

// Spares a worker the lock, which it would take for each thread of a kernel on fibers.
class RecentCopies {
 public:
  char* find(const volatile void* variable, int device) {
    const uint64_t removals = immortal<Symbols>().removals.load(std::memory_order_relaxed);
    Line& line = lines_[reinterpret_cast<uintptr_t>(variable) % std::size(lines_)];
    if (line.variable == variable && line.device == device && line.removals == removals) return line.copy;
    line = {variable, device, removals, find_copy(variable, device)};
    return line.copy;
  }

 private:
  struct Line {
    const volatile void* variable;
    int device;
    uint64_t removals;
    char* copy;
  };

  Line lines_[251] = {};
};

Allocation find_symbol(const void* shadow) {
  Symbols& symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  const auto storage = symbols.storages.find(shadow);
  const auto allocation = storage != symbols.storages.end() ? allocations().find(storage->second) : std::nullopt;
  if (!allocation) throw Failure{cudaErrorInvalidSymbol};
  return *allocation;
}

}  // namespace

char* symbol_range(const void* symbol, size_t offset, size_t bytes) {
  const Allocation allocation = find_symbol(symbol);
  require(bytes == 0 || (offset <= allocation.bytes && bytes <= allocation.bytes - offset));
  return find_copy(allocation.begin, current_device) + (bytes != 0 ? offset : 0);
}

void add_symbol(const DeviceVariable& variable) {
  if (variable.bytes == 0) return;
  if (observer != nullptr) observer->note_variable(variable);
  Symbols& symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  char* const begin = as_bytes(variable.storage);
  if (variable.shadow != nullptr) symbols.storages.emplace(variable.shadow, begin);
  Symbols::Entry& entry = symbols.entries[begin];
  if (entry.registrations++ != 0) return;
  entry.bytes = variable.bytes;
  entry.space = variable.space;
  note_place(begin, entry);
  if (storage_of(begin) != Storage::zeroed) entry.initial.assign(begin, begin + entry.bytes);
  const MemoryKind kind = entry.space == VariableSpace::managed ? MemoryKind::managed : MemoryKind::device;
  allocations().add({begin, entry.bytes, kind, 0, true, nullptr, {0}});
}

void remove_symbol(const DeviceVariable& variable) {
  Symbols& symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  const auto entry = symbols.entries.find(as_bytes(variable.storage));
  if (entry == symbols.entries.end() || --entry->second.registrations != 0) return;
  allocations().remove(entry->first);
  for (const auto& [device, copy] : entry->second.copies) allocations().remove(copy);
  ++symbols.removals;
  symbols.storages.erase(variable.shadow);
  symbols.entries.erase(entry);
}

bool is_in_constant_symbol(const void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (address < constants_begin || address >= constants_end) return false;
  const std::optional<Allocation> allocation = allocations().find(pointer);
  if (!allocation || !allocation->is_symbol) return false;
  Symbols& symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  return std::any_of(symbols.entries.begin(), symbols.entries.end(), [&](const auto& symbol) {
    const auto& [storage, entry] = symbol;
    const auto copy = entry.copies.find(allocation->home.device);
    return entry.space == VariableSpace::constant &&
           allocation->begin == (copy != entry.copies.end() ? copy->second : storage);
  });
}

// A managed variable is the other devices' too.
void reset_symbols(int device) {
  Symbols& symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  for (auto& symbol : symbols.entries) {
    const Symbols::Entry& entry = symbol.second;
    const bool is_own =
        entry.space == VariableSpace::managed ? device_count() == 1 : device == 0 || entry.copies.count(device) != 0;
    if (is_own) initialise(copy_on(device, symbol), entry, device);
  }
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

namespace lockstep::detail {

// The running kernel's copy. The passes call this for each variable that a function uses.
extern "C" void* lockstep_device_copy(const void* variable) noexcept {
  if (!has_several_devices || running_kernel == nullptr) return as_bytes(variable);
  try {
    return per_thread<RecentCopies>().find(variable, running_grid->device);
  } catch (const std::exception&) {
    give_up("there is no memory for another device's copy of a __device__ variable. Lower LOCKSTEP_DEVICES");
  }
}

}  // namespace lockstep::detail

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return call([&] { output(pointer) = symbol_range(symbol, 0, 0); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return call([&] { output(bytes) = find_symbol(symbol).bytes; });
}
