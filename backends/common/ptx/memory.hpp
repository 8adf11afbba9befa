// For the PTX reader: copies to shared memory, the barriers that lie there, and counters that wrap.
#pragma once

#include <stdint.h>

#include "library.hpp"

namespace lockstep {
namespace detail {
namespace ptx {

LOCKSTEP_PTX(unsigned, increment, unsigned* address, unsigned limit) { return atomicInc(address, limit); }
LOCKSTEP_PTX(unsigned, decrement, unsigned* address, unsigned limit) { return atomicDec(address, limit); }

// The word that begins at byte `first`, of which only what lies before byte `end` is read.
__device__ inline void copy_word(char* to, const unsigned char* from, unsigned first, unsigned end) {
  typedef unsigned __attribute__((may_alias)) Word;  // NOLINT(modernize-use-using): the attribute needs it.
  Word word = 0;
  if (first + 4 <= end) {
    word = *reinterpret_cast<const Word*>(from + first);
  } else if (first < end) {
    word = from[first];
    if (first + 1 < end) word |= from[first + 1] << 8;
    if (first + 2 < end) word |= from[first + 2] << 16;
  }
  *reinterpret_cast<Word*>(to + first) = word;
}

// Writes 4, 8 or 16 bytes. After the first `read` they are zeros.
LOCKSTEP_PTX(void, copy, char* to, const unsigned char* from, unsigned bytes, unsigned read) {
  copy_word(to, from, 0, read);
  if (bytes > 4) copy_word(to, from, 4, read);
  if (bytes > 8) copy_word(to, from, 8, read), copy_word(to, from, 12, read);
}

// An mbarrier holds two counts of 31 bits, each as 2^31 minus itself: below, the arrivals that a phase takes, and
// above, those that this phase still lacks. The last arrival thus carries into the top bit, which is the phase's
// parity. libcu++ constructs its barriers with the same bits.
constexpr uint64_t count_bits = 0x7fffffff;

LOCKSTEP_PTX(void, mbarrier_init, uint64_t* barrier, unsigned count) {
  const uint64_t counted = (0 - count) & count_bits;
  *barrier = counted << 32 | counted;
}

// Gives the state before. Later phases take `dropped` fewer arrivals.
LOCKSTEP_PTX(uint64_t, mbarrier_arrive, uint64_t* barrier, unsigned count, unsigned dropped) {
  __threadfence_block();
  const uint64_t step = static_cast<uint64_t>(count) << 32 | dropped;
  const uint64_t before = __atomic_fetch_add(barrier, step, __ATOMIC_ACQ_REL), after = before + step;
  if ((before ^ after) >> 63 != 0) __atomic_fetch_add(barrier, (after & count_bits) << 32, __ATOMIC_ACQ_REL);
  return before;
}

LOCKSTEP_PTX(unsigned, mbarrier_parity, uint64_t state) { return static_cast<unsigned>(state >> 63); }
LOCKSTEP_PTX(unsigned, mbarrier_pending, uint64_t state) { return (0 - (state >> 32)) & count_bits; }
LOCKSTEP_PTX(bool, mbarrier_has_passed, const uint64_t* barrier, unsigned parity) {
  return mbarrier_parity(__atomic_load_n(barrier, __ATOMIC_ACQUIRE)) != (parity & 1);
}

}  // namespace ptx
}  // namespace detail
}  // namespace lockstep
