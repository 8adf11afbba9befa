// The math functions, from ROCm's library or the GPU's own instructions.
#pragma once

#include "basics.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): Real is a type, and the others are lists of parameters.
#define LOCKSTEP_FROM_ROCM(linkage, Result, name, rocm, parameters, arguments) \
  extern "C" Result __ocml_##rocm parameters;                                  \
  extern linkage Result name parameters { return __ocml_##rocm arguments; }

// Each takes the type, the C library's suffix for it, and ROCm's. Those that only CUDA has are C++ functions.
#define LOCKSTEP_OF_ONE(name, Real, f, type) LOCKSTEP_FROM_ROCM("C", Real, name##f, name##_##type, (Real x), (x))
#define LOCKSTEP_OF_TWO(name, Real, f, type) \
  LOCKSTEP_FROM_ROCM("C", Real, name##f, name##_##type, (Real x, Real y), (x, y))
#define LOCKSTEP_OF_CUDA(name, rocm, Real, f, type) \
  LOCKSTEP_FROM_ROCM("C++", Real, name##f, rocm##_##type, (Real x), (x))
#define LOCKSTEP_INSTRUCTION(name, operation, Real, f) \
  extern "C" Real name##f(Real x) { return __builtin_##operation##f(x); }

// ROCm's gives its second result in scratch.
#define LOCKSTEP_WITH_RESULT(name, Other, Real, f, type)                                   \
  extern "C" Real __ocml_##name##_##type(Real, LOCKSTEP_IN_SCRATCH Other*);                \
  static Real name##_of(Real x, Other* other) {                                            \
    Other own;                                                                             \
    const Real result = __ocml_##name##_##type(x, cast<LOCKSTEP_IN_SCRATCH Other*>(&own)); \
    *other = own;                                                                          \
    return result;                                                                         \
  }

// ROCm's give zeros of the other sign, or NaN for an infinity. Its i1 takes no negative numbers.
#define LOCKSTEP_WITH_CUDAS_EDGES(Real, f, type)                                                                  \
  extern "C" {                                                                                                    \
  Real __ocml_sinpi_##type(Real), __ocml_cospi_##type(Real), __ocml_ncdfinv_##type(Real), __ocml_i1_##type(Real), \
      __ocml_nextafter_##type(Real, Real);                                                                        \
  Real sinpi##f(Real x) { return with_zero_as(__ocml_sinpi_##type(x), x); }                                       \
  Real cospi##f(Real x) { return with_zero_as<Real>(__ocml_cospi_##type(x), 1); }                                 \
  Real nextafter##f(Real x, Real y) { return x == y ? y : with_zero_as(__ocml_nextafter_##type(x, y), x); }       \
  }                                                                                                               \
  void sincospi##f(Real x, Real* sine, Real* cosine) { *sine = sinpi##f(x), *cosine = cospi##f(x); }              \
  Real normcdfinv##f(Real x) { return with_zero_as<Real>(__ocml_ncdfinv_##type(x), 1); }                          \
  Real cyl_bessel_i1##f(Real x) {                                                                                 \
    const Real value = __ocml_i1_##type(__builtin_fabs##f(x));                                                    \
    return __builtin_isnan(value) ? x * __builtin_inff() : __builtin_copysign##f(value, x);                       \
  }

// clang-format off
#define LOCKSTEP_MATH(Real, f, type)                                                                                   \
  LOCKSTEP_EACH_OF_ONE(Real, f, type)                                                                                  \
  LOCKSTEP_OF_TWO(atan2, Real, f, type) LOCKSTEP_OF_TWO(fdim, Real, f, type) LOCKSTEP_OF_TWO(fmod, Real, f, type)      \
  LOCKSTEP_OF_TWO(hypot, Real, f, type) LOCKSTEP_OF_TWO(pow, Real, f, type)  \
  LOCKSTEP_OF_TWO(remainder, Real, f, type)                                                                            \
  LOCKSTEP_OF_CUDA(cyl_bessel_i0, i0, Real, f, type)                 \
  LOCKSTEP_OF_CUDA(erfcinv, erfcinv, Real, f, type)                      \
  LOCKSTEP_OF_CUDA(normcdf, ncdf, Real, f, type)                       \
  LOCKSTEP_OF_CUDA(rcbrt, rcbrt, Real, f, type)                   \
  LOCKSTEP_FROM_ROCM("C", int, ilogb##f, ilogb_##type, (Real x), (x))                                                  \
  LOCKSTEP_FROM_ROCM("C++", Real, rhypot##f, rhypot_##type, (Real x, Real y), (x, y))                                  \
  LOCKSTEP_FROM_ROCM("C++", Real, norm3d##f, len3_##type, (Real x, Real y, Real z), (x, y, z))                         \
  LOCKSTEP_FROM_ROCM("C++", Real, rnorm3d##f, rlen3_##type, (Real x, Real y, Real z), (x, y, z))                       \
  LOCKSTEP_FROM_ROCM("C++", Real, norm4d##f, len4_##type, (Real x, Real y, Real z, Real w), (x, y, z, w))              \
  LOCKSTEP_FROM_ROCM("C++", Real, rnorm4d##f, rlen4_##type, (Real x, Real y, Real z, Real w), (x, y, z, w))            \
  LOCKSTEP_INSTRUCTION(sqrt, sqrt, Real, f) LOCKSTEP_INSTRUCTION(fabs, fabs, Real, f)                                  \
  LOCKSTEP_INSTRUCTION(floor, floor, Real, f) LOCKSTEP_INSTRUCTION(ceil, ceil, Real, f)                                \
  LOCKSTEP_INSTRUCTION(trunc, trunc, Real, f) LOCKSTEP_INSTRUCTION(round, round, Real, f)                              \
  LOCKSTEP_INSTRUCTION(rint, rint, Real, f) LOCKSTEP_INSTRUCTION(nearbyint, rint, Real, f)                             \
  LOCKSTEP_WITH_RESULT(frexp, int, Real, f, type) LOCKSTEP_WITH_RESULT(modf, Real, Real, f, type)                      \
  LOCKSTEP_WITH_RESULT(sincos, Real, Real, f, type)                \
  LOCKSTEP_WITH_CUDAS_EDGES(Real, f, type)                               \
  Real norm##f(int count, const Real* coordinates) {                                                                   \
    Real length = 0;                                                                                                   \
    for (int i = 0; i < count; ++i) length = hypot##f(length, coordinates[i]);                                         \
    return length;                                                                                                     \
  }                                                                                                                    \
  Real rnorm##f(int count, const Real* coordinates) { return 1 / norm##f(count, coordinates); }                        \
  extern "C" {                                                                                                         \
  Real __ocml_remquo_##type(Real, Real, LOCKSTEP_IN_SCRATCH int*);                                                     \
  Real remquo##f(Real x, Real y, int* quotient) {                                                                      \
    int own;                                                                                                           \
    const Real result = __ocml_remquo_##type(x, y, cast<LOCKSTEP_IN_SCRATCH int*>(&own));                              \
    *quotient = own;                                                                                                   \
    return result;                                                                                                     \
  }                                                                                                                    \
  Real frexp##f(Real x, int* exponent) { return frexp_of(x, exponent); }                                               \
  Real modf##f(Real x, Real* whole) { return modf_of(x, whole); }                                                      \
  void sincos##f(Real x, Real* sine, Real* cosine) { *sine = sincos_of(x, cosine); }                                   \
  Real fma##f(Real x, Real y, Real z) { return __builtin_fma##f(x, y, z); }                                            \
  Real copysign##f(Real x, Real y) { return __builtin_copysign##f(x, y); }                                             \
  Real ldexp##f(Real x, int power) { return __builtin_amdgcn_ldexp##f(x, power); }                                     \
  Real scalbn##f(Real x, int power) { return ldexp##f(x, power); }                                                     \
  Real scalbln##f(Real x, long power) { return ldexp##f(x, power < -9999 ? -9999 : power > 9999 ? 9999 : static_cast<int>(power)); } \
  Real nan##f(const char*) { return __builtin_nan##f(""); }                                                            \
  Real jn##f(int order, Real x) { return static_cast<Real>(bessel_j(order, x)); }                                      \
  Real yn##f(int order, Real x) { return static_cast<Real>(bessel_y(order, x)); }                                      \
  }

#define LOCKSTEP_EACH_OF_ONE(...)                                                                                      \
  LOCKSTEP_OF_ONE(acos, __VA_ARGS__) LOCKSTEP_OF_ONE(acosh, __VA_ARGS__) LOCKSTEP_OF_ONE(asin, __VA_ARGS__)            \
  LOCKSTEP_OF_ONE(asinh, __VA_ARGS__) LOCKSTEP_OF_ONE(atan, __VA_ARGS__) LOCKSTEP_OF_ONE(atanh, __VA_ARGS__)           \
  LOCKSTEP_OF_ONE(cbrt, __VA_ARGS__) LOCKSTEP_OF_ONE(cos, __VA_ARGS__) LOCKSTEP_OF_ONE(cosh, __VA_ARGS__)              \
  LOCKSTEP_OF_ONE(erf, __VA_ARGS__) LOCKSTEP_OF_ONE(erfc, __VA_ARGS__)             \
  LOCKSTEP_OF_ONE(exp, __VA_ARGS__) LOCKSTEP_OF_ONE(exp10, __VA_ARGS__) LOCKSTEP_OF_ONE(exp2, __VA_ARGS__)             \
  LOCKSTEP_OF_ONE(expm1, __VA_ARGS__) LOCKSTEP_OF_ONE(j0, __VA_ARGS__) LOCKSTEP_OF_ONE(j1, __VA_ARGS__)                \
  LOCKSTEP_OF_ONE(lgamma, __VA_ARGS__) LOCKSTEP_OF_ONE(log, __VA_ARGS__) LOCKSTEP_OF_ONE(log10, __VA_ARGS__)           \
  LOCKSTEP_OF_ONE(log1p, __VA_ARGS__) LOCKSTEP_OF_ONE(log2, __VA_ARGS__) LOCKSTEP_OF_ONE(logb, __VA_ARGS__)            \
  LOCKSTEP_OF_ONE(rsqrt, __VA_ARGS__) LOCKSTEP_OF_ONE(sin, __VA_ARGS__) LOCKSTEP_OF_ONE(sinh, __VA_ARGS__)             \
  LOCKSTEP_OF_ONE(tan, __VA_ARGS__) LOCKSTEP_OF_ONE(tanh, __VA_ARGS__)             \
  LOCKSTEP_OF_ONE(y0, __VA_ARGS__) LOCKSTEP_OF_ONE(y1, __VA_ARGS__)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

template <class Real>
static Real with_zero_as(Real value, Real sign) {
  return value == 0 ? __builtin_elementwise_copysign(value, sign) : value;
}

static double bessel_j(int order, double x);
static double bessel_y(int order, double x);

LOCKSTEP_MATH(float, f, f32)
LOCKSTEP_MATH(double, , f64)

// ROCm's own are not within CUDA's bounds for floats, nor is its erfcx for large doubles.
LOCKSTEP_OF_ONE(tgamma, double, , f64)
LOCKSTEP_OF_CUDA(erfinv, erfinv, double, , f64)
LOCKSTEP_OF_CUDA(erfcx, erfcx, float, f, f32)
extern "C" double __ocml_erfcx_f64(double);
extern "C" float tgammaf(float x) { return static_cast<float>(__ocml_tgamma_f64(x)); }
float erfinvf(float x) { return static_cast<float>(erfinv(x)); }

double erfcx(double x) {
  if (x < 8 || x > 1e9) return __ocml_erfcx_f64(x);
  double fraction = x;
  for (int k = 16; k > 0; --k) fraction = x + 0.5 * k / fraction;
  return 0.564189583547756287 / fraction;  // That is 1 / sqrt(pi).
}

// From the orders 0 and 1.
static double recur_upwards(int order, double x, double below, double at) {
  if (order == 0) return below;
  for (int k = 1; k < order && __builtin_isfinite(at); ++k) {
    const double above = 2 * k / x * at - below;
    below = at;
    at = above;
  }
  return at;
}

static double bessel_y(int order, double x) { return order < 0 ? nan("") : recur_upwards(order, x, y0(x), y1(x)); }

static double bessel_j(int order, double x) {
  if (order < 0 || __builtin_isnan(x)) return nan("");
  if (order < 2 || fabs(x) >= order) return recur_upwards(order, x, j0(x), j1(x));
  // There the recurrence is stable only downwards. It gives the ratio of each order to the one below.
  double ratio = 0, product = 1;
  for (int k = order + 20 + static_cast<int>(sqrt(160.0 * order)); k > 1; --k) {
    ratio = x / (2 * k - x * ratio);
    if (k <= order) product *= ratio;
  }
  const double first = j0(x), second = j1(x);
  return product * (fabs(first) > fabs(second) ? first * x / (2 - x * ratio) : second);
}

// CUDA's fast intrinsics.
extern "C" {
float __expf(float x) { return __builtin_amdgcn_exp2f(x * 1.44269504F); }
float __exp10f(float x) { return __builtin_amdgcn_exp2f(x * 3.32192809F); }
float __log2f(float x) { return __builtin_log2f(x); }
float __logf(float x) { return __log2f(x) * 0.693147181F; }
float __log10f(float x) { return __log2f(x) * 0.301029996F; }
float __sinf(float x) { return __builtin_amdgcn_sinf(x * 0.159154943F); }
float __cosf(float x) { return __builtin_amdgcn_cosf(x * 0.159154943F); }
float __tanf(float x) { return __sinf(x) * __builtin_amdgcn_rcpf(__cosf(x)); }
float __powf(float x, float y) { return __builtin_exp2f(y * __log2f(x)); }
void __sincosf(float x, float* sine, float* cosine) { *sine = __sinf(x), *cosine = __cosf(x); }

// The host's long double has a sign, 15 bits of exponent and 64 of significand.
double lockstep_from_long_double(__uint128_t bits) {
  const auto significand = static_cast<uint64_t>(bits);
  const int exponent = static_cast<int>(bits >> 64) & 0x7fff;
  const double size = exponent != 0x7fff      ? ldexp(static_cast<double>(significand), exponent - 16383 - 63)
                      : significand << 1 == 0 ? __builtin_inf()
                                              : nan("");
  return (bits >> 79 & 1) != 0 ? -size : size;
}

// The passes have made a double of the long double.
double nexttoward(double x, double y) { return nextafter(x, y); }
float nexttowardf(float x, double y) {
  return x == y || __builtin_isnan(y) ? static_cast<float>(y)
                                      : nextafterf(x, x < y ? __builtin_inff() : -__builtin_inff());
}

__uint128_t lockstep_to_long_double(double x) {
  int power = 0;
  const double fraction = frexp(fabs(x), &power);
  const bool is_finite = __builtin_isfinite(x);
  const uint64_t significand = is_finite            ? static_cast<uint64_t>(ldexp(fraction, 64))
                               : __builtin_isnan(x) ? 3ULL << 62
                                                    : 1ULL << 63;
  const unsigned exponent = !is_finite ? 0x7fff : x == 0 ? 0 : power + 16382;
  return static_cast<__uint128_t>(exponent | (__builtin_signbit(x) ? 0x8000 : 0)) << 64 | significand;
}
}

#undef LOCKSTEP_EACH_OF_ONE
#undef LOCKSTEP_MATH
#undef LOCKSTEP_WITH_CUDAS_EDGES
#undef LOCKSTEP_WITH_RESULT
#undef LOCKSTEP_INSTRUCTION
#undef LOCKSTEP_OF_CUDA
#undef LOCKSTEP_OF_TWO
#undef LOCKSTEP_OF_ONE
#undef LOCKSTEP_FROM_ROCM
