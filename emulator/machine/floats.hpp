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
T flushed(T value, T smallest_normal = Format<T>::smallest_normal) {
  return std::abs(value) < smallest_normal ? std::copysign(T{0}, value) : value;
}

// A signaling NaN wins, a quiet one loses, and -0 is less than 0.
template <bool is_maximum, class T>
T extreme(T a, T b) {
  using Signed = typename Format<T>::Signed;
  constexpr Signed magnitude = ~Format<T>::sign, quiet = Format<T>::quiet;
  const Signed x = bits_of(a), y = bits_of(b), infinity = bits_of(Format<T>::infinity);
  // The NaNs rank beyond both ends of the numbers.
  const auto rank = [=](Signed bits) {
    const Signed ascending = bits ^ (bits >> (8 * sizeof(T) - 1) & magnitude);
    const Signed of_nan = magnitude + std::make_unsigned_t<Signed>((bits & quiet) >> (Format<T>::fraction_bits - 1));
    return (bits & magnitude) > infinity ? of_nan : is_maximum ? ascending : ~ascending;
  };
  return quieted(bit_cast<T>((rank(x) > rank(y)) | (rank(x) == magnitude) ? x : y));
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
