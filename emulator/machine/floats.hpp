// The parts of floating-point numbers, and the hardware's rules for them, written so that loops over lanes vectorize.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "emulator/machine/registers.hpp"

namespace lockstep::emulator {

template <class T>
struct Format {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  using Signed = std::make_signed_t<Bits>;
  static constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  static constexpr int bias = std::numeric_limits<T>::max_exponent - 1;
  static constexpr Bits sign = Bits{1} << (8 * sizeof(T) - 1), quiet = Bits{1} << (fraction_bits - 1);
  static constexpr T smallest_normal = std::numeric_limits<T>::min(), infinity = std::numeric_limits<T>::infinity();
};

template <class T>
auto bits_of(T value) {
  return bit_cast<typename Format<T>::Bits>(value);
}

// With its bias.
template <class T>
typename Format<T>::Signed exponent_of(T value) {
  return (bits_of(value) & ~Format<T>::sign) >> Format<T>::fraction_bits;
}

template <class T>
T power_of_two(typename Format<T>::Signed exponent) {
  return bit_cast<T>(typename Format<T>::Bits(exponent + Format<T>::bias) << Format<T>::fraction_bits);
}

template <class T>
T quieted(T value) {
  return bit_cast<T>(bits_of(value) | (std::isnan(value) ? Format<T>::quiet : 0));
}

// What an invalid operation gives. The host's arithmetic gives the same.
template <class T>
T default_nan() {
  return bit_cast<T>(bits_of(-Format<T>::infinity) | Format<T>::quiet);
}

template <class T>
bool is_signaling(T value) {
  return std::isnan(value) & ((bits_of(value) & Format<T>::quiet) == 0);
}

template <class T>
T flushed(T value, T smallest_normal = Format<T>::smallest_normal) {
  return std::abs(value) < smallest_normal ? std::copysign(T{0}, value) : value;
}

// A signaling NaN wins, a quiet one loses, and -0 is less than 0.
template <bool is_maximum, class T>
T extreme(T a, T b) {
  T result = (is_maximum ? a > b : a < b) ? a : b;
  result = a == b ? bit_cast<T>(is_maximum ? bits_of(a) & bits_of(b) : bits_of(a) | bits_of(b)) : result;
  result = std::isnan(b) ? (is_signaling(b) ? b : a) : result;
  return quieted(is_signaling(a) ? a : result);
}

// Rounds to odd, so that rounding the float to a half is as good as rounding the double.
inline float narrow_for_half(double value) {
  constexpr uint64_t lost = (uint64_t{1} << 29) - 1;
  return bit_cast<double>((bits_of(value) | ((bits_of(value) & lost) + lost)) & ~lost);
}

inline float half_to_float(uint32_t bits) { return _cvtsh_ss(bits); }

inline uint32_t float_to_half(float value) { return _cvtss_sh(value, _MM_FROUND_CUR_DIRECTION); }

inline constexpr float smallest_normal_half = 0x1p-14f;

}  // namespace lockstep::emulator
