// XORWOW, cuRAND's default generator. Its subsequences begin 2^67 numbers apart.
#pragma once

#include <lockstep/curand/jumps.hpp>

#include "recurrences.hpp"

struct curandStateXORWOW {
  unsigned int d;
  unsigned int v[5];
  int boxmuller_flag;
  int boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};

typedef curandStateXORWOW curandStateXORWOW_t, curandState_t, curandState;

namespace lockstep {
namespace detail {
namespace curand {

__host__ __device__ inline void step_xorshift(unsigned* words) {
  const unsigned next = next_xorshift_word(words[0], words[xorwow_words - 1]);
  for (int i = 1; i < xorwow_words; ++i) words[i - 1] = words[i];
  words[xorwow_words - 1] = next;
}

// A step is linear over GF(2), so a later state is a sum of some of the next 160, which the polynomial's bits pick.
// Unlike a product with a matrix, this reads only five words of a table, and all lanes of a warp take the same path.
__host__ __device__ inline void apply_to_xorshift(const unsigned* polynomial, unsigned* words) {
  unsigned sum[xorwow_words] = {};
  unsigned bits = 0;
  for (int power = 0; power < 32 * xorwow_words; ++power, bits >>= 1) {
    if (power % 32 == 0) bits = polynomial[power / 32];
    for (int i = 0; i < xorwow_words; ++i) sum[i] ^= words[i] & (0 - (bits & 1));
    step_xorshift(words);
  }
  for (int i = 0; i < xorwow_words; ++i) words[i] = sum[i];
}

__host__ __device__ inline void jump(const unsigned* table, unsigned long long count, curandStateXORWOW* state) {
  // A copy lets the compiler keep the words in registers, wherever the state lies.
  unsigned words[xorwow_words];
  for (int i = 0; i < xorwow_words; ++i) words[i] = state->v[i];
  for (; count != 0; count >>= xorwow_digit_bits, table += xorwow_words << xorwow_digit_bits) {
    const unsigned digit = count % (1 << xorwow_digit_bits);
    if (digit != 0) apply_to_xorshift(table + digit * xorwow_words, words);
  }
  for (int i = 0; i < xorwow_words; ++i) state->v[i] = words[i];
}

}  // namespace curand
}  // namespace detail
}  // namespace lockstep

__host__ __device__ inline unsigned int curand(curandStateXORWOW* state) {
  lockstep::detail::curand::step_xorshift(state->v);
  state->d += lockstep::detail::curand::xorwow_increment;
  return state->v[4] + state->d;
}

__host__ __device__ inline void skipahead(unsigned long long count, curandStateXORWOW* state) {
  using namespace lockstep::detail::curand;
  // For the lowest digit, steps are quicker than a jump.
  for (unsigned left = count % (1 << xorwow_digit_bits); left != 0; --left) step_xorshift(state->v);
  jump(xorwow_offset_jumps(), count >> xorwow_digit_bits, state);
  state->d += xorwow_increment * static_cast<unsigned>(count);
}

// The counter's period divides a subsequence's length, so the counter stays.
__host__ __device__ inline void skipahead_sequence(unsigned long long count, curandStateXORWOW* state) {
  lockstep::detail::curand::jump(lockstep::detail::curand::xorwow_subsequence_jumps(), count, state);
}

__host__ __device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence,
                                            unsigned long long offset, curandStateXORWOW* state) {
  // cuRAND scrambles the seed's halves with these numbers, and mixes them into the start that Marsaglia published.
  const unsigned low = (static_cast<unsigned>(seed) ^ 0xaad26b49) * 1099087573U;
  const unsigned high = (static_cast<unsigned>(seed >> 32) ^ 0xf7dcefdd) * 2591861531U;
  curandStateXORWOW fresh = {6615241 + low + high,
                             {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
                             0,
                             0,
                             0,
                             0};
  skipahead_sequence(subsequence, &fresh);
  skipahead(offset, &fresh);
  *state = fresh;
}
