// The calls that the compiler's instrumentation makes for plain accesses. lockstep-cc gives them their prefix.
#include "accesses.hpp"

namespace lockstep::detail::checker {
namespace {

// Up to 8 bytes, what is aligned to its size has no padding.
template <Access access>
__attribute__((noinline)) void check_in_full(const char* address, size_t bytes, const void* place) {
  check_plain<access>(address, bytes, bytes <= 8 ? 0 : padding_of(bytes), place);
}

// Does for a whole word what check_in does, if there is nothing to look into. Otherwise it changes nothing.
template <Access access, bool is_shared>
__attribute__((always_inline)) inline bool pass_word(const Worker& worker, const Region& region, size_t word,
                                                     Record own) {
  Cell& cell = region.cells[word];
  const Record write = cell.write.load(std::memory_order_acquire);
  const Distance to_write = distance_to(worker, write, is_shared);
  const Record others[2] = {cell.others[0].load(std::memory_order_acquire),
                            cell.others[1].load(std::memory_order_acquire)};
  const Distance distances[2] = {distance_to(worker, others[0], is_shared), distance_to(worker, others[1], is_shared)};
  const auto conflicts = [&](unsigned i) {
    return distances[i] > Distance::ordered && (writes(access) || writes(others[i].access()));
  };
  if (to_write > Distance::ordered || conflicts(0) || conflicts(1)) return false;
  const bool is_written = region.is_all_written.load(std::memory_order_relaxed) ||
                          region.written[word].load(std::memory_order_relaxed) == 15;
  if constexpr (writes(access)) {
    if (!is_written) region.written[word].store(15, std::memory_order_relaxed);
    cell.write.store(own, std::memory_order_release);
  } else {
    if (!is_written) return false;
    keep(cell, own, others, distances);
  }
  return true;
}

// Most accesses end here. It makes no call but its last, and so saves few registers.
template <Access access, size_t bytes>
__attribute__((noinline)) void check_words(Worker& worker, const char* address, const void* place) {
  const Region* const region = arena.owner(address);
  const Site site = worker.sites.find(place);
  if (region == nullptr || site == 0 || !region->holds(address, bytes) || (region->strangers & worker.device) != 0 ||
      reinterpret_cast<uintptr_t>(address) % word_bytes != 0 ||
      (region->is_shared() ? region->user != worker.block_stamp : worker.locks_cells) ||
      (writes(access) && worker.suspect.address != nullptr)) {
    return check_in_full<access>(address, bytes, place);
  }
  if (writes(access)) {
    worker.storing.store(address, std::memory_order_release);
  } else {
    worker.recent_read(address) = {address, site};
  }
  const Record own = worker.identity.of(site, access, 15);
  const size_t first = (address - region->begin) / word_bytes;
  for (size_t word = first; word < first + bytes / word_bytes; ++word) {
    const bool passed = region->is_shared() ? pass_word<access, true>(worker, *region, word, own)
                                            : pass_word<access, false>(worker, *region, word, own);
    if (!passed) return check_in_full<access>(address, bytes, place);
  }
}

template <Access access, size_t bytes>
__attribute__((always_inline)) inline void check_sized(const char* address, const void* place) {
  Worker* const worker = watching;
  if (!arena.holds(address)) {
    if (worker == nullptr || worker->is_private(address)) return;
  } else if constexpr (bytes >= word_bytes) {
    if (worker != nullptr) return check_words<access, bytes>(*worker, address, place);
  }
  check_in_full<access>(address, bytes, place);
}

void check_alignment(const void* address, size_t alignment, const void* place) {
  if (watching == nullptr || reinterpret_cast<uintptr_t>(address) % alignment == 0) return;
  report_misaligned(*watching, address, alignment, place);
}

}  // namespace

void check_read(const void* address, size_t bytes, const void* place) {
  if (bytes != 0) check_plain<Access::read>(address, bytes, padding_of(bytes), place);
}

void check_write(const void* address, size_t bytes, const void* place) {
  if (bytes != 0) check_plain<Access::write>(address, bytes, 0, place);
}

// What -fsanitize=alignment passes.
struct TypeMismatch {
  const char* file;
  uint32_t line, column;
  const void* type;
  uint8_t log_alignment;
  uint8_t use;
};

#define LOCKSTEP_PLAIN(bytes)                                                \
  void lockstep_checked___tsan_read##bytes(const char* address) {            \
    check_sized<Access::read, bytes>(address, __builtin_return_address(0));  \
  }                                                                          \
  void lockstep_checked___tsan_write##bytes(const char* address) {           \
    check_sized<Access::write, bytes>(address, __builtin_return_address(0)); \
  }
#define LOCKSTEP_UNALIGNED(bytes)                                            \
  void lockstep_checked___tsan_unaligned_read##bytes(const void* address) {  \
    check_read(address, bytes, __builtin_return_address(0));                 \
  }                                                                          \
  void lockstep_checked___tsan_unaligned_write##bytes(const void* address) { \
    check_write(address, bytes, __builtin_return_address(0));                \
  }

extern "C" {
LOCKSTEP_PLAIN(1)
LOCKSTEP_PLAIN(2)
LOCKSTEP_PLAIN(4)
LOCKSTEP_PLAIN(8)
LOCKSTEP_PLAIN(16)
LOCKSTEP_UNALIGNED(2)
LOCKSTEP_UNALIGNED(4)
LOCKSTEP_UNALIGNED(8)
LOCKSTEP_UNALIGNED(16)

void lockstep_checked___tsan_read_range(const void* address, size_t bytes) {
  check_read(address, bytes, __builtin_return_address(0));
}
void lockstep_checked___tsan_write_range(const void* address, size_t bytes) {
  check_write(address, bytes, __builtin_return_address(0));
}
void lockstep_checked___tsan_vptr_read(const void* address) {
  check_read(address, sizeof address, __builtin_return_address(0));
}
void lockstep_checked___tsan_vptr_update(const void* address, const void* /*table*/) {
  check_write(address, sizeof address, __builtin_return_address(0));
}

// The passes call this for a copy of a struct.
void lockstep_check_alignment(const void* address, size_t alignment) {
  check_alignment(address, alignment, __builtin_return_address(0));
}

// A warp function's routine calls these, with the place of the function's call.
void lockstep_check_read(const void* address, size_t bytes, size_t alignment, const void* place) {
  check_alignment(address, alignment, place);
  check_read(address, bytes, place);
}
void lockstep_check_write(const void* address, size_t bytes, size_t alignment, const void* place) {
  check_alignment(address, alignment, place);
  check_write(address, bytes, place);
}

void lockstep_checked___ubsan_handle_type_mismatch_v1(const TypeMismatch* mismatch, const void* address) {
  // The later uses are casts, which touch no memory.
  constexpr uint8_t constructor_call = 5;
  // No access of a GPU's needs more than 16 bytes' alignment.
  const size_t alignment = std::min<size_t>(size_t{1} << mismatch->log_alignment, 16);
  if (watching == nullptr || mismatch->use > constructor_call || reinterpret_cast<uintptr_t>(address) % alignment == 0)
    return;
  report_misaligned(*watching, address, alignment, __builtin_return_address(0));
}
}

}  // namespace lockstep::detail::checker
