// What defines XORWOW and MRG32k3a. The generators use it, and so does the program that computes their jumps.
#pragma once

#include <stdint.h>

namespace lockstep {
namespace detail {
namespace curand {

// A jump of any length takes one polynomial from a table for each digit of the length. Digits have this many bits.
constexpr int xorwow_digit_bits = 7;
constexpr int mrg_digit_bits = 4;

// Marsaglia's xorshift of five words, to which XORWOW adds a counter.
constexpr int xorwow_words = 5;
constexpr uint32_t xorwow_increment = 362437;

constexpr uint32_t xorshift_left(uint32_t word, int bits) { return word ^ (word << bits); }
constexpr uint32_t next_xorshift_word(uint32_t oldest, uint32_t newest) {
  return xorshift_left(newest, 4) ^ xorshift_left(oldest ^ (oldest >> 2), 1);
}

// One half of L'Ecuyer's generator: x[n + 3] = Newest x[n + 2] + Middle x[n + 1] - Oldest x[n], modulo 2^32 - Gap.
template <uint32_t Gap, uint32_t Newest, uint32_t Middle, uint32_t Oldest>
struct MrgHalf {
  static constexpr uint32_t modulus = 0 - Gap;

  // Keeps the residue, and leaves fewer than 48 bits.
  static constexpr uint64_t fold(uint64_t x) { return (x >> 32) * Gap + (x & 0xffffffff); }
  // For a sum of up to three folded numbers.
  static constexpr uint32_t residue(uint64_t x) {
    return static_cast<uint32_t>(fold(x) >= modulus ? fold(x) - modulus : fold(x));
  }
  static constexpr uint64_t product(uint32_t a, uint32_t b) { return fold(uint64_t{a} * b); }
  static constexpr uint32_t next(uint32_t oldest, uint32_t middle, uint32_t newest) {
    return residue(fold(uint64_t{Newest} * newest + uint64_t{Middle} * middle + uint64_t{Oldest} * (modulus - oldest)));
  }
};

using FirstMrgHalf = MrgHalf<209, 0, 1403580, 810728>;
using SecondMrgHalf = MrgHalf<22853, 527612, 0, 1370589>;

}  // namespace curand
}  // namespace detail
}  // namespace lockstep
