// The two 16-bit formats: their bit patterns, and their conversions from and to float.
//
// A number is stored as an integer, so that every compiler passes it in the same way. The processor's conversions and
// the portable ones give the same bits.
#pragma once

#include <vector_types.h>

#include "../device/bits.hpp"

#if defined(__AMDGCN__) || defined(__LOCKSTEP_AMDGPU__)
#define LOCKSTEP_AMD_HALF
#endif
#if defined(LOCKSTEP_AMD_HALF) ||                                                         \
    (defined(__FLT16_MANT_DIG__) && (defined(__F16C__) || defined(__LOCKSTEP_F16C__))) || \
    (defined(__aarch64__) && defined(__clang__))
#define LOCKSTEP_CONVERTS_HALF
#endif

struct __half;
struct __nv_bfloat16;

namespace lockstep {
namespace detail {
namespace float16 {

using Bits = unsigned short;

constexpr Bits sign_bit = 0x8000;
constexpr Bits magnitude_bits = 0x7fff;
constexpr Bits canonical_nan = 0x7fff;

// `Product` is a type that holds any product of two numbers exactly. `nearest` rounds ties to even.
template <class Half>
struct Format;

template <>
struct Format<__half> {
  using Product = float;
  static constexpr int highest_exponent = 15;
  static constexpr Bits one = 0x3c00;
  static constexpr Bits infinity = 0x7c00;

#ifdef LOCKSTEP_CONVERTS_HALF
  __host__ __device__ static float widen(Bits bits) {
    const float wide = static_cast<float>(bits_as<_Float16>(bits));
#if defined(__clang__) && !defined(LOCKSTEP_AMD_HALF)
    // These bits are clear already. The mask keeps clang from comparing in half, which x86 does one lane at a time.
    return bits_as<float>(bits_as<unsigned>(wide) & ~0x1fffu);
#else
    return wide;
#endif
  }

  __host__ __device__ static Bits nearest(float x) {
    const Bits bits = bits_as<Bits>(static_cast<_Float16>(x));
#ifdef LOCKSTEP_AMD_HALF
    // In arithmetic, choosing the NaN would cost more than the operation.
    return bits;
#else
    return __builtin_isnan(x) ? canonical_nan : bits;
#endif
  }
#else
  // A float has 13 more bits of fraction, and its exponent's bias is higher by 112.
  static constexpr int extra_bits = 13;
  static constexpr unsigned extra_bias = 112u << 23;

  __host__ __device__ static float widen(Bits bits) {
    const unsigned magnitude = bits & magnitude_bits;
    const unsigned subnormal = bits_as<unsigned>(static_cast<float>(static_cast<int>(magnitude)) / (1 << 24));
    const unsigned normal = (magnitude << extra_bits) + extra_bias;
    const unsigned wide = magnitude < 0x400 ? subnormal : magnitude < infinity ? normal : normal + extra_bias;
    return bits_as<float>(magnitude > infinity ? 0x7fffffffu : wide | static_cast<unsigned>(bits & sign_bit) << 16);
  }

  __host__ __device__ static Bits nearest(float x) {
    const float size = __builtin_fabsf(x);
    const unsigned wide = bits_as<unsigned>(size);
    // The floats just above 1/2 are as far apart as subnormal halves, so this sum does the rounding.
    const unsigned subnormal = bits_as<unsigned>(size + 0.5f) - bits_as<unsigned>(0.5f);
    const unsigned normal = (wide - extra_bias + 0xfff + (wide >> extra_bits & 1)) >> extra_bits;
    const unsigned magnitude = size < 1.0f / (1 << 14) ? subnormal : normal < infinity ? normal : infinity;
    const Bits bits = static_cast<Bits>(magnitude | (bits_as<unsigned>(x) >> 16 & sign_bit));
    return __builtin_isnan(x) ? canonical_nan : bits;
  }
#endif
};

// The upper half of a float.
template <>
struct Format<__nv_bfloat16> {
  using Product = double;
  static constexpr int highest_exponent = 127;
  static constexpr Bits one = 0x3f80;
  static constexpr Bits infinity = 0x7f80;

  __host__ __device__ static float widen(Bits bits) { return bits_as<float>(static_cast<unsigned>(bits) << 16); }

  __host__ __device__ static Bits nearest(float x) {
    const unsigned wide = bits_as<unsigned>(x);
    const Bits bits = static_cast<Bits>((wide + 0x7fff + (wide >> 16 & 1)) >> 16);
    return __builtin_isnan(x) ? canonical_nan : bits;
  }
};

// The way to a number's bits, which its class keeps to itself.
struct Access {
  template <class Half>
  __host__ __device__ static Bits bits_of(Half x) {
    return x.__x;
  }

  template <class Half>
  __host__ __device__ static Half with_bits(Bits bits) {
    Half x;
    x.__x = bits;
    return x;
  }
};

template <class Half>
__host__ __device__ inline Bits bits_of(Half x) {
  return Access::bits_of(x);
}

template <class Half>
__host__ __device__ inline Half with_bits(int bits) {
  return Access::with_bits<Half>(static_cast<Bits>(bits));
}

template <class Half>
__host__ __device__ inline float widen(Half x) {
  return Format<Half>::widen(float16::bits_of(x));
}

template <class Half>
__host__ __device__ inline Half nearest(float x) {
  return with_bits<Half>(Format<Half>::nearest(x));
}

}  // namespace float16
}  // namespace detail
}  // namespace lockstep

#undef LOCKSTEP_CONVERTS_HALF
