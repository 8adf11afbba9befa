// For the PTX reader: the arithmetic that CUDA's C++ has too.
#pragma once

#include "../device/conversions.hpp"
#include "../device/integer.hpp"
#include "../fp8/formats.hpp"
#include "../half/operations.hpp"
#include "library.hpp"

namespace lockstep {
namespace detail {
namespace float16 {

// Stands in for __half or __nv_bfloat16, whose headers the program may not have included.
template <class Half>
struct Bare {
  Bits __x;
};

template <class Half>
struct Format<Bare<Half>> : Format<Half> {};

}  // namespace float16

namespace ptx {

using rounding::Mode;

LOCKSTEP_PTX(unsigned, find_set_bit, unsigned mask, unsigned base, int offset) { return __fns(mask, base, offset); }

LOCKSTEP_PTX(float, div, float a, float b) { return __fdividef(a, b); }
LOCKSTEP_PTX(float, sin, float x) { return ::sinf(x); }
LOCKSTEP_PTX(float, cos, float x) { return ::cosf(x); }
LOCKSTEP_PTX(float, lg2, float x) { return ::log2f(x); }
LOCKSTEP_PTX(float, ex2, float x) { return ::exp2f(x); }
LOCKSTEP_PTX(float, tanh, float x) { return ::tanhf(x); }

LOCKSTEP_PTX(float, double_to_f32, double x, Mode mode) { return rounding::narrow(x, mode); }

LOCKSTEP_PTX(float, widen_f8, unsigned bits, bool is_e4m3) {
  return float8::widen(bits, is_e4m3 ? float8::e4m3() : float8::e5m2());
}
LOCKSTEP_PTX(unsigned, float_to_f8, float x, bool is_e4m3) {
  return float8::nearest(x, is_e4m3 ? float8::e4m3() : float8::e5m2(), true);
}

// nvcc's expf adds a product to a large constant to round it. A result that lies within a factor of two of the addend
// differs from it exactly, so no double is needed to tell on which side the true value lies. The signs show even a
// difference that is too small for a float.
__device__ inline float multiply_add(float a, float b, float c, Mode mode) {
  const float nearest = __builtin_fmaf(a, b, c), size = __builtin_fabsf(c);
  const bool is_close = bits_as<unsigned>(nearest) - bits_as<unsigned>(c) + (1U << 23) < 1U << 24;
  if (!(size > 1e-30F && size < 1e30F) || !is_close) return rounding::multiply_add(a, b, c, mode);
  const int above = bits_as<int>(__builtin_fmaf(a, b, c - nearest)),
            below = bits_as<int>(__builtin_fmaf(-a, b, nearest - c));
  return rounding::redirect(nearest, (above >> 31) - (below >> 31), mode);
}
__device__ inline double multiply_add(double a, double b, double c, Mode mode) {
  return rounding::multiply_add(a, b, c, mode);
}

#define LOCKSTEP_DIRECTED(Real, type, from_integer)                                                         \
  LOCKSTEP_PTX(Real, add_##type, Real a, Real b, Mode mode) { return rounding::add(a, b, mode); }           \
  LOCKSTEP_PTX(Real, multiply_##type, Real a, Real b, Mode mode) { return rounding::multiply(a, b, mode); } \
  LOCKSTEP_PTX(Real, divide_##type, Real a, Real b, Mode mode) { return rounding::divide(a, b, mode); }     \
  LOCKSTEP_PTX(Real, square_root_##type, Real x, Mode mode) { return rounding::square_root(x, mode); }      \
  LOCKSTEP_PTX(Real, multiply_add_##type, Real a, Real b, Real c, Mode mode) {                              \
    return ptx::multiply_add(a, b, c, mode);                                                                \
  }                                                                                                         \
  LOCKSTEP_PTX(Real, signed_to_##type, long long x, Mode mode) { return rounding::from_integer(x, mode); }  \
  LOCKSTEP_PTX(Real, unsigned_to_##type, unsigned long long x, Mode mode) { return rounding::from_integer(x, mode); }

LOCKSTEP_DIRECTED(float, f32, to_float)
LOCKSTEP_DIRECTED(double, f64, to_double)

template <class Half>
__device__ inline unsigned add_halves(unsigned a, unsigned b) {
  const auto number = [](unsigned bits) { return float16::widen(float16::with_bits<Half>(bits & 0xffff)); };
  return float16::narrow<Half>(number(a) + number(b)).__x;
}

template <class Half, class Word>
__device__ inline unsigned add_atomically(Word* address, unsigned value) {
  Word old = __atomic_load_n(address, __ATOMIC_ACQUIRE), sum = 0;
  do {
    sum = static_cast<Word>(add_halves<Half>(old, value) | add_halves<Half>(old >> 16, value >> 16) << 16);
  } while (!__atomic_compare_exchange_n(address, &old, sum, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
  return old;
}

// A half travels as its bits to `widen`, and from `float_to` and `double_to`. Elsewhere it is the float of its value.
// `multiply_add` leaves the last rounding to its caller.
// NOLINTBEGIN(bugprone-macro-parentheses): Half is a type.
#define LOCKSTEP_HALVES(Half, type)                                                                            \
  LOCKSTEP_PTX(float, widen_##type, unsigned bits) { return float16::widen(float16::with_bits<Half>(bits)); }  \
  LOCKSTEP_PTX(unsigned, float_to_##type, float x, Mode mode) { return float16::narrow<Half>(x, mode).__x; }   \
  LOCKSTEP_PTX(unsigned, double_to_##type, double x, Mode mode) { return float16::narrow<Half>(x, mode).__x; } \
  LOCKSTEP_PTX(float, signed_to_##type, long long x, Mode mode) {                                              \
    return float16::widen(float16::narrow<Half>(x, mode));                                                     \
  }                                                                                                            \
  LOCKSTEP_PTX(float, unsigned_to_##type, unsigned long long x, Mode mode) {                                   \
    return float16::widen(float16::narrow<Half>(x, mode));                                                     \
  }                                                                                                            \
  LOCKSTEP_PTX(float16::Format<Half>::Product, multiply_add_##type, float a, float b, float c) {               \
    using Product = float16::Format<Half>::Product;                                                            \
    return float16::sum_to_odd<Product>(static_cast<Product>(a) * b, c);                                       \
  }                                                                                                            \
  LOCKSTEP_PTX(unsigned, atomic_add_##type, unsigned short* address, unsigned value) {                         \
    return add_atomically<Half>(address, value);                                                               \
  }                                                                                                            \
  LOCKSTEP_PTX(unsigned, atomic_add_pair_##type, unsigned* address, unsigned value) {                          \
    return add_atomically<Half>(address, value);                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

LOCKSTEP_HALVES(float16::Bare<__half>, f16)
LOCKSTEP_HALVES(float16::Bare<__nv_bfloat16>, bf16)

#undef LOCKSTEP_HALVES
#undef LOCKSTEP_DIRECTED

}  // namespace ptx
}  // namespace detail
}  // namespace lockstep
