// What the checker remembers of the accesses to one word of memory.
#pragma once

#include <atomic>
#include <cstdint>

#include "sites.hpp"

namespace lockstep::detail::checker {

// A span of one block's work: the block gets a new one at its start, and at each barrier, __syncwarp and fence.
// They count up through the whole process.
using Stamp = uint64_t;
inline constexpr unsigned stamp_bits = 33;

// Atomic and volatile accesses are strong: two of them do not race.
enum class Access : uint8_t { read, strong_read, strong_write, write };

constexpr bool writes(Access access) { return access >= Access::strong_write; }
constexpr bool is_strong(Access access) { return access == Access::strong_read || access == Access::strong_write; }

// One access. All zeros is none.
class Record {
 public:
  Record() = default;
  Record(Stamp stamp, unsigned thread) : bits_((stamp << 10 | thread) << thread_shift) {}

  // `bytes` has a bit for each byte of the word.
  Record of(Site site, Access access, unsigned bytes) const {
    Record whole = *this;
    whole.bits_ |= uint64_t{site} << 6 | static_cast<unsigned>(access) << 4 | bytes;
    return whole;
  }

  Stamp stamp() const { return bits_ >> (thread_shift + 10); }
  unsigned thread() const { return bits_ >> thread_shift & 1023; }
  Site site() const { return bits_ >> 6 & ((1 << site_bits) - 1); }
  Access access() const { return static_cast<Access>(bits_ >> 4 & 3); }
  unsigned bytes() const { return bits_ & 15; }

 private:
  static constexpr unsigned thread_shift = 6 + site_bits;
  static_assert(thread_shift + 10 + stamp_bits == 64);

  uint64_t bits_ = 0;
};

inline constexpr size_t word_bytes = 4;

// The last plain write, and two other accesses. Those two are kept as far apart as possible in the tree of grid, block
// and warp, so a later access that is unordered with any that were dropped is unordered with one of them too.
struct Cell {
  std::atomic<Record> write, others[2];
};

}  // namespace lockstep::detail::checker
