// Loads, stores and atomic updates of a wavefront's lanes, in each of the three kinds of memory.
#pragma once

#include <utility>

#include "emulator/machine/atomics.hpp"

namespace lockstep::emulator {

struct Access {
  enum class Kind { load, store, update };

  Kind kind = Kind::load;
  int bytes = 4;
  bool is_signed = false;
  // A load into a half of a register clears the other, since an MI250X corrects errors in its registers.
  bool is_half = false, is_high_half = false;
  bool is_coherent = false;  // Whether a load bypasses the caches, as an atomic or volatile one does.
  int data = 0, second = 0;  // The registers that a store or an update takes.
  Atomic atomic;

  int rows() const { return (bytes + 3) / 4; }
};

using Addresses = std::array<uint64_t, lane_count>;

// A load, or an update, leaves what it read in these lanes of `result`. The addresses are not among those rows.
void access_global(Wave& wave, const Access& access, const Addresses& addresses, uint64_t lanes, Row* result);
void access_lds(Wave& wave, const Access& access, const Row& offsets, uint64_t lanes, Row* result);
void access_scratch(Wave& wave, const Access& access, const Row& offsets, uint64_t lanes, Row* result);

// Compilers widen scalar loads, so the words after the first may lie beyond the allocation. They give junk.
void load_scalars(Wave& wave, uint64_t address, int count, uint32_t* result);

// Keeps the host from moving a later load before an earlier store.
inline void fence(Group& group) {
  if (std::exchange(group.has_unfenced_store, false)) _mm_mfence();
}

}  // namespace lockstep::emulator
