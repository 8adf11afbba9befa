// The formats of 8 and 4 bits, and their conversions from and to float.
#pragma once

#include "../half/operations.hpp"

namespace lockstep {
namespace detail {
namespace float8 {

using Bits = unsigned char;

constexpr unsigned sign_bit = 0x80, magnitude_bits = 0x7f;

// E4M3 or E5M2. The first has no infinity, and only one NaN of each sign.
struct Format {
  int fraction_bits, bias;
  unsigned highest;  // The bits of the greatest number. The next are those of infinity, or else of NaN.
};

__host__ __device__ constexpr Format e4m3() { return {3, 7, 0x7e}; }
__host__ __device__ constexpr Format e5m2() { return {2, 15, 0x7b}; }

__host__ __device__ inline float power_of_two(int exponent) { return bits_as<float>((exponent + 127) << 23); }

// Ties go to even.
__host__ __device__ inline Bits nearest(float x, Format format, bool saturates) {
  const int extra_bits = 23 - format.fraction_bits;
  const float size = __builtin_fabsf(x);
  const unsigned wide = bits_as<unsigned>(size);
  // The floats just above this one are as far apart as the format's subnormal numbers, so a sum does the rounding.
  const float anchor = power_of_two(1 - format.bias + extra_bits);
  const unsigned subnormal = bits_as<unsigned>(size + anchor) - bits_as<unsigned>(anchor);
  const unsigned rebiased = wide - (static_cast<unsigned>(127 - format.bias) << 23);
  const unsigned normal = (rebiased + (1u << (extra_bits - 1)) - 1 + (wide >> extra_bits & 1)) >> extra_bits;
  const unsigned limit = saturates ? format.highest : format.highest + 1;
  const unsigned magnitude = size < power_of_two(1 - format.bias) ? subnormal : normal < limit ? normal : limit;
  return static_cast<Bits>(__builtin_isnan(x) ? magnitude_bits : magnitude | (bits_as<unsigned>(x) >> 24 & sign_bit));
}

// From a double alone, a NaN keeps its sign and what fits of its payload.
__host__ __device__ inline Bits nearest(double x, Format format, bool saturates) {
  const unsigned long long bits = bits_as<unsigned long long>(x);
  const unsigned payload = format.fraction_bits == 2 ? bits >> 50 & 1 : 1;
  return __builtin_isnan(x) ? static_cast<Bits>((bits >> 56 & sign_bit) | 0x7e | payload)
                            : nearest(float16::odd_float(x), format, saturates);
}

__host__ __device__ inline float widen(Bits bits, Format format) {
  const unsigned magnitude = bits & magnitude_bits;
  const float subnormal =
      static_cast<float>(static_cast<int>(magnitude)) * power_of_two(1 - format.bias - format.fraction_bits);
  const unsigned normal = (magnitude << (23 - format.fraction_bits)) + (static_cast<unsigned>(127 - format.bias) << 23);
  const unsigned finite = magnitude >> format.fraction_bits == 0 ? bits_as<unsigned>(subnormal) : normal;
  const unsigned wide = (magnitude > format.highest ? 0x7f800000u : finite) | (bits & sign_bit) << 24;
  return bits_as<float>(magnitude == magnitude_bits || magnitude > format.highest + 1 ? 0x7fffffffu : wide);
}

// E8M0 is a float's exponent alone: a power of two from 2^-127 up, or NaN. The sign of `x` does not count.
__host__ __device__ inline Bits exponent_of(float x, bool rounds_up, bool saturates) {
  constexpr unsigned least = 1u << 22, infinity = 0xffu << 23;
  const unsigned size = bits_as<unsigned>(__builtin_fabsf(x));
  const unsigned exponent = (rounds_up && size > least && size < infinity ? size + 0x7fffff : size) >> 23;
  return static_cast<Bits>(saturates && exponent == 0xff && size <= infinity ? 0xfe : exponent);
}

__host__ __device__ inline Bits exponent_of(double x, bool rounds_up, bool saturates) {
  return exponent_of(float16::odd_float(x), rounds_up, saturates);
}

__host__ __device__ inline float with_exponent(Bits bits) {
  return bits_as<float>(bits == 0xff ? 0x7fffffffu : bits == 0 ? 1u << 22 : static_cast<unsigned>(bits) << 23);
}

// E2M1 has neither infinity nor NaN. It converts as a format of 8 bits whose sign is then moved down.
__host__ __device__ constexpr Format e2m1() { return {1, 1, 7}; }

__host__ __device__ inline float from_e2m1(Bits bits) { return widen((bits & 7) | (bits & 8) << 4, e2m1()); }

// It always saturates, and a NaN becomes the greatest number.
__host__ __device__ inline Bits to_e2m1(float x, bool toward_zero) {
  const Bits wide = nearest(x, e2m1(), true);
  const bool steps_back = toward_zero && from_e2m1(wide & 7) > __builtin_fabsf(x);
  return static_cast<Bits>(((wide & 7) - steps_back) | (wide & sign_bit) >> 4);
}

__host__ __device__ inline Bits to_e2m1(double x, bool toward_zero) {
  return to_e2m1(float16::odd_float(x), toward_zero);
}

// The first goes to the low bits.
__host__ __device__ inline unsigned short pair_of(Bits first, Bits second, int bits = 8) {
  return static_cast<unsigned short>(first | second << bits);
}

}  // namespace float8
}  // namespace detail
}  // namespace lockstep
