// Correctly rounded conversions and arithmetic, for either 16-bit format.
//
// A float has more than twice their precision, so a sum, product, quotient or root may be rounded to a float first.
// Anything else reaches a float by rounding to odd: an inexact value takes the neighbour whose last bit is set, which
// is never a 16-bit number nor a tie between two, and lies on the same side of them all.
#pragma once

#include <vector_types.h>

#include <type_traits>

#include "../device/rounding.hpp"
#include "formats.hpp"

namespace lockstep {
namespace detail {
namespace float16 {

using rounding::Mode;

// The halves are global types, so an unqualified call with one would also find a program's own functions.

// `side` is compare(true value, nearest).
template <class Word, class Real>
__host__ __device__ inline Real to_odd(Real nearest, int side) {
  const Word toward_zero = bits_as<Word>(rounding::redirect(nearest, side, Mode::rz));
  return bits_as<Real>(toward_zero | static_cast<Word>(side != 0));
}

__host__ __device__ inline float odd_float(double x) {
  const float near = static_cast<float>(x);
  return to_odd<unsigned>(near, rounding::compare(x, near));
}

template <class Half>
__host__ __device__ inline Half narrow(float x, Mode mode = Mode::rn) {
#ifdef LOCKSTEP_AMD_HALF
  if (__builtin_isnan(x)) return with_bits<Half>(canonical_nan);
#endif
  const Half near = nearest<Half>(x);
  if (mode == Mode::rn) return near;
  const Bits bits = float16::bits_of(near);
  return with_bits<Half>(bits +
                         rounding::correction(bits >= sign_bit, rounding::compare(x, float16::widen(near)), mode));
}

template <class Half>
__host__ __device__ inline Half narrow(double x, Mode mode = Mode::rn) {
  return narrow<Half>(odd_float(x), mode);
}

// What a double cannot hold is rounded to an odd multiple of 2^11, which it can.
template <class Integer>
__host__ __device__ inline double odd_double(Integer x) {
  const double near = static_cast<double>(x);
  if (sizeof(Integer) <= 4 || __builtin_fabs(near) < static_cast<double>(1LL << 53)) return near;
  const Integer excess = x & 0x7ff;
  return static_cast<double>((x - excess) | (excess != 0 ? 0x800 : 0));
}

template <class Half, class Integer>
__host__ __device__ inline Half narrow(Integer x, Mode mode = Mode::rn) {
  // An integer that a float cannot hold is beyond the range of __half anyway.
  if (sizeof(Integer) <= 2 || Format<Half>::highest_exponent < 24) return narrow<Half>(static_cast<float>(x), mode);
  return narrow<Half>(odd_double(x), mode);
}

template <class Integer, class Half>
__host__ __device__ inline Integer to_integer(Half x, Mode mode) {
  return rounding::to_integer<Integer>(float16::widen(x), mode);
}

template <class Half>
__host__ __device__ inline bool is_nan(Half x) {
  return (float16::bits_of(x) & magnitude_bits) > Format<Half>::infinity;
}

// An AMD GPU's compiler would move a division or a root to the half instructions, which only come close.
__host__ __device__ inline float kept_wide(float x) {
#ifdef __AMDGCN__
  __asm__("" : "+v"(x));
#endif
  return x;
}

#ifdef __clang__
#define LOCKSTEP_NO_CONTRACTION _Pragma("clang fp contract(off)")
#else
#define LOCKSTEP_NO_CONTRACTION
#endif

template <class Half>
__host__ __device__ inline Half add(Half a, Half b) {
  LOCKSTEP_NO_CONTRACTION
  return nearest<Half>(float16::widen(a) + float16::widen(b));
}

template <class Half>
__host__ __device__ inline Half subtract(Half a, Half b) {
  LOCKSTEP_NO_CONTRACTION
  return nearest<Half>(float16::widen(a) - float16::widen(b));
}

template <class Half>
__host__ __device__ inline Half multiply(Half a, Half b) {
  LOCKSTEP_NO_CONTRACTION
  return nearest<Half>(float16::widen(a) * float16::widen(b));
}

#undef LOCKSTEP_NO_CONTRACTION

template <class Half>
__host__ __device__ inline Half divide(Half a, Half b) {
  return nearest<Half>(kept_wide(float16::widen(a) / float16::widen(b)));
}

// Knuth's two-sum finds what the sum lost. With an infinite term that is NaN, which leaves the sum as it is.
template <class Real>
__device__ inline Real sum_to_odd(Real a, Real b) {
  using Word = typename std::conditional<sizeof(Real) == 4, unsigned, unsigned long long>::type;
  const Real sum = a + b;
  const Real from_b = sum - a;
  const Real lost = (a - (sum - from_b)) + (b - from_b);
  return to_odd<Word>(sum, rounding::compare(lost, 0));
}

// The product is exact, so it does not matter whether the compiler fuses it.
template <class Half>
__device__ inline Half multiply_add(Half a, Half b, Half c) {
#ifdef LOCKSTEP_AMD_HALF
  if (std::is_same<Half, __half>::value) {
    return with_bits<Half>(
        bits_as<Bits>(__builtin_fmaf16(bits_as<_Float16>(a), bits_as<_Float16>(b), bits_as<_Float16>(c))));
  }
#endif
  using Product = typename Format<Half>::Product;
  return narrow<Half>(
      sum_to_odd<Product>(static_cast<Product>(float16::widen(a)) * float16::widen(b), float16::widen(c)));
}

// Clamps to [+0, 1]; NaN gives +0. The bits of positive numbers are in the numbers' order, and below all others.
template <class Half>
__host__ __device__ inline Half saturate(Half x) {
  if (float16::bits_of(x) > Format<Half>::infinity) return with_bits<Half>(0);
  return float16::bits_of(x) > Format<Half>::one ? with_bits<Half>(Format<Half>::one) : x;
}

template <class Half>
__host__ __device__ inline Half rectify(Half x) {
  return with_bits<Half>(float16::is_nan(x)                ? canonical_nan
                         : float16::bits_of(x) >= sign_bit ? 0
                                                           : float16::bits_of(x));
}

// The order of numbers, with -0 below +0.
template <class Half>
__host__ __device__ inline bool precedes(Half a, Half b) {
  const auto rank = [](int bits) { return bits >= sign_bit ? magnitude_bits - bits : bits; };
  return rank(float16::bits_of(a)) < rank(float16::bits_of(b));
}

// A number beats a NaN.
template <class Half>
__host__ __device__ inline Half pick_number(Half a, Half b, bool first) {
  const Bits of_numbers = first || float16::is_nan(b) ? float16::bits_of(a) : float16::bits_of(b);
  return with_bits<Half>(!float16::is_nan(a) ? of_numbers : float16::is_nan(b) ? canonical_nan : float16::bits_of(b));
}

// A NaN beats a number.
template <class Half>
__host__ __device__ inline Half pick_nan(Half a, Half b, bool first) {
  return with_bits<Half>(float16::is_nan(a) || float16::is_nan(b) ? canonical_nan
                         : first                                  ? float16::bits_of(a)
                                                                  : float16::bits_of(b));
}

template <class Pair>
__host__ __device__ inline Pair ones_if(bool low, bool high) {
  using Half = decltype(Pair::x);
  return {with_bits<Half>(low ? Format<Half>::one : 0), with_bits<Half>(high ? Format<Half>::one : 0)};
}

// A pair as it lies in memory.
template <class Pair>
__host__ __device__ inline unsigned word_of(Pair pair) {
  return float16::bits_of(pair.x) | static_cast<unsigned>(float16::bits_of(pair.y)) << 16;
}

template <class Pair>
__host__ __device__ inline Pair with_word(unsigned word) {
  using Half = decltype(Pair::x);
  return {with_bits<Half>(word & 0xffff), with_bits<Half>(word >> 16)};
}

}  // namespace float16
}  // namespace detail
}  // namespace lockstep
