// Numbers the places in the code that access memory, so that an access's record can name its own.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace lockstep::detail::checker {

inline constexpr unsigned site_bits = 15;

// Zero stands for any that came after the numbers ran out.
using Site = uint16_t;

enum SiteTrait : uint8_t {
  starts_swap = 1,  // A plain read whose address the thread went on to give to atomicCAS.
  block_scoped = 2,
  is_volatile = 4,
  fills_array = 8,  // A volatile store that several lanes of a warp have made to different words of shared memory.
  has_raced = 16,
  is_looked_up = 32,
  belongs_to_cccl = 64,  // Known once it is looked up.
};

struct SiteFacts {
  const void* address;
  std::atomic<uint8_t> traits;
};

extern SiteFacts site_facts[1 << site_bits];

inline bool has_trait(Site site, SiteTrait trait) {
  return (site_facts[site].traits.load(std::memory_order_relaxed) & trait) != 0;
}

inline void mark(Site site, SiteTrait trait) {
  if (!has_trait(site, trait)) site_facts[site].traits |= trait;
}

// Whether the site is in CUB or Thrust. The first call for a site is slow.
bool is_of_cccl(Site site);

// One for each worker.
class SiteCache {
 public:
  Site operator[](const void* return_address) {
    Entry& entry = entry_for(return_address);
    if (__builtin_expect(entry.address != return_address, 0)) entry = {return_address, number(return_address)};
    return entry.site;
  }

  // Zero if it is not at hand.
  Site find(const void* return_address) {
    const Entry& entry = entry_for(return_address);
    return entry.address == return_address ? entry.site : 0;
  }

 private:
  struct Entry {
    const void* address;
    Site site;
  };

  Entry& entry_for(const void* address) { return entries_[reinterpret_cast<uintptr_t>(address) / 4 % entries_.size()]; }
  static Site number(const void* return_address);

  std::array<Entry, 4096> entries_{};
};

}  // namespace lockstep::detail::checker
