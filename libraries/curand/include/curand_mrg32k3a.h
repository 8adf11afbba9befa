// MRG32k3a. Its subsequences begin 2^76 numbers apart, and its sequences 2^127.
#pragma once

#include <lockstep/curand/jumps.hpp>

#include "lockstep/curand/recurrences.hpp"

#define MRG32K3A_MOD1 (static_cast<double>(lockstep::detail::curand::FirstMrgHalf::modulus))
#define MRG32K3A_MOD2 (static_cast<double>(lockstep::detail::curand::SecondMrgHalf::modulus))
#define MRG32K3A_NORM (1 / MRG32K3A_MOD1)
// cuRAND stretches the results over 32 bits by this factor, which it has rounded so.
#define MRG32K3A_BITS_NORM 1.000000048662

struct curandStateMRG32k3a {
  unsigned int s1[3];
  unsigned int s2[3];
  int boxmuller_flag;
  int boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};

typedef curandStateMRG32k3a curandStateMRG32k3a_t;

namespace lockstep {
namespace detail {
namespace curand {

template <class Half>
__host__ __device__ inline unsigned step_mrg_half(unsigned* words) {
  const unsigned next = Half::next(words[0], words[1], words[2]);
  words[0] = words[1];
  words[1] = words[2];
  return words[2] = next;
}

// A later state is a sum of multiples of this one and the next two, with the polynomial's coefficients.
template <class Half>
__host__ __device__ inline void apply_to_mrg_half(const unsigned* polynomial, unsigned* words) {
  unsigned run[5] = {words[0], words[1], words[2]};
  for (int i = 0; i < 2; ++i) run[i + 3] = Half::next(run[i], run[i + 1], run[i + 2]);
  const unsigned coefficients[3] = {polynomial[0], polynomial[1], polynomial[2]};
  for (int i = 0; i < 3; ++i) {
    words[i] = Half::residue(Half::product(coefficients[0], run[i]) + Half::product(coefficients[1], run[i + 1]) +
                             Half::product(coefficients[2], run[i + 2]));
  }
}

__host__ __device__ inline void jump(const unsigned* table, unsigned long long count, curandStateMRG32k3a* state) {
  const unsigned entry_words = 6;
  for (; count != 0; count >>= mrg_digit_bits, table += entry_words << mrg_digit_bits) {
    const unsigned* entry = table + static_cast<unsigned>(count % (1 << mrg_digit_bits)) * entry_words;
    apply_to_mrg_half<FirstMrgHalf>(entry, state->s1);
    apply_to_mrg_half<SecondMrgHalf>(entry + 3, state->s2);
  }
}

template <class Half>
__host__ __device__ inline void seed_mrg_half(unsigned outer, unsigned inner, unsigned* words) {
  words[0] = words[2] = Half::residue(Half::product(outer, 12345));
  words[1] = Half::residue(Half::product(inner, 12345));
}

}  // namespace curand
}  // namespace detail
}  // namespace lockstep

// A whole number from 1 to MRG32K3A_MOD1.
__host__ __device__ inline double curand_MRG32k3a(curandStateMRG32k3a* state) {
  using namespace lockstep::detail::curand;
  const unsigned first = step_mrg_half<FirstMrgHalf>(state->s1);
  const unsigned second = step_mrg_half<SecondMrgHalf>(state->s2);
  return first > second ? first - second : first - second + FirstMrgHalf::modulus;
}

__host__ __device__ inline unsigned int curand(curandStateMRG32k3a* state) {
  // The largest result stretches to just over 2^32.
  const double stretched = curand_MRG32k3a(state) * MRG32K3A_BITS_NORM;
  return static_cast<unsigned>(stretched < 4294967295.0 ? stretched : 4294967295.0);
}

__host__ __device__ inline void skipahead(unsigned long long count, curandStateMRG32k3a* state) {
  lockstep::detail::curand::jump(lockstep::detail::curand::mrg_offset_jumps(), count, state);
}

__host__ __device__ inline void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a* state) {
  lockstep::detail::curand::jump(lockstep::detail::curand::mrg_subsequence_jumps(), count, state);
}

__host__ __device__ inline void skipahead_sequence(unsigned long long count, curandStateMRG32k3a* state) {
  lockstep::detail::curand::jump(lockstep::detail::curand::mrg_sequence_jumps(), count, state);
}

__host__ __device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence,
                                            unsigned long long offset, curandStateMRG32k3a* state) {
  using namespace lockstep::detail::curand;
  // Seed 0 gives the start that L'Ecuyer published. cuRAND multiplies that by the scrambled halves of any other.
  const unsigned low = seed == 0 ? 1 : static_cast<unsigned>(seed) ^ 0x55555555;
  const unsigned high = seed == 0 ? 1 : static_cast<unsigned>(seed >> 32) ^ 0xaaaaaaaa;
  curandStateMRG32k3a fresh = {};
  seed_mrg_half<FirstMrgHalf>(low, high, fresh.s1);
  seed_mrg_half<SecondMrgHalf>(high, low, fresh.s2);
  skipahead_subsequence(subsequence, &fresh);
  skipahead(offset, &fresh);
  *state = fresh;
}
