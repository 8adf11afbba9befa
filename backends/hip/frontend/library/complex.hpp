// What the host's std::complex calls, with the signatures that the host's calling convention gives it.
// It names ROCm's functions, since clang would make intrinsics of the C library's, for which the GPU has no code.
#pragma once

#include "math.hpp"

namespace lockstep::detail::complex {

// Floats are computed in doubles, and rounded once.
using Number = _Complex double;
using Floats = float __attribute__((ext_vector_type(2)));

static Number make(double real, double imaginary) { return __builtin_complex(real, imaginary); }
static Floats narrow(Number z) { return {static_cast<float>(__real__ z), static_cast<float>(__imag__ z)}; }
static Number times_i(Number z) { return make(-__imag__ z, __real__ z); }
static Number over_i(Number z) { return make(__imag__ z, -__real__ z); }
static bool is_infinite(double a, double b) { return __builtin_isinf(a) || __builtin_isinf(b); }
static bool is_lost(Number z) { return __builtin_isnan(__real__ z) && __builtin_isnan(__imag__ z); }

// A part of an infinite number, as one of a finite number in the same direction.
static double direction(double x) { return copysign(__builtin_isinf(x) ? 1 : 0, x); }

// A zero stays one, whatever the size.
static double scaled(double x, double size) { return x == 0 ? x * copysign(1, size) : x * size; }

static Number multiply(double a, double b, double c, double d) {
  const Number product = make(a * c - b * d, a * d + b * c);
  const bool first = is_infinite(a, b), second = is_infinite(c, d);
  if (!is_lost(product) || !(first || second)) return product;
  const auto part = [](double x, bool infinite) { return infinite || __builtin_isnan(x) ? direction(x) : x; };
  a = part(a, first), b = part(b, first), c = part(c, second), d = part(d, second);
  return make(__builtin_inf() * (a * c - b * d), __builtin_inf() * (a * d + b * c));
}

// Smith's method, which does not square the divisor.
static Number divide(double a, double b, double c, double d) {
  if (c == 0 && d == 0) return make(a / c, b / c);
  if (is_infinite(c, d) && __builtin_isfinite(a) && __builtin_isfinite(b))
    return make(0 * (a * direction(c) + b * direction(d)), 0 * (b * direction(c) - a * direction(d)));
  const bool is_flat = fabs(c) >= fabs(d);
  const double ratio = is_flat ? d / c : c / d, size = is_flat ? c + d * ratio : c * ratio + d;
  return is_flat ? make((a + scaled(ratio, b)) / size, (b - scaled(ratio, a)) / size)
                 : make((scaled(ratio, a) + b) / size, (scaled(ratio, b) - a) / size);
}

static Number exp(double x, double y) {
  return make(__ocml_exp_f64(x) * __ocml_cos_f64(y), scaled(__ocml_sin_f64(y), __ocml_exp_f64(x)));
}

static Number log(double x, double y) {
  const double size = hypot(x, y), large = __builtin_fmax(fabs(x), fabs(y)), small = __builtin_fmin(fabs(x), fabs(y));
  return make(size > 0.7 && size < 1.5 ? log1p(fma(small, small, (large - 1) * (large + 1))) / 2 : __ocml_log_f64(size),
              __ocml_atan2_f64(y, x));
}

static Number sqrt(double x, double y) {
  if (__builtin_isinf(y) || (x == 0 && y == 0)) return make(fabs(y), y);
  const double large = ::sqrt(fabs(x) / 2 + hypot(x / 2, y / 2)), small = fabs(y) / (2 * large);
  return x < 0 ? make(small, copysign(large, y)) : make(large, copysign(small, y));
}

static Number sinh(double x, double y) {
  return make(__ocml_sinh_f64(x) * __ocml_cos_f64(y), scaled(__ocml_sin_f64(y), __ocml_cosh_f64(x)));
}
static Number cosh(double x, double y) {
  return make(__ocml_cosh_f64(x) * __ocml_cos_f64(y), scaled(__ocml_sin_f64(y), __ocml_sinh_f64(x)));
}

static Number tanh(double x, double y) {
  const double sine = __ocml_sin_f64(y), cosine = __ocml_cos_f64(y);
  if (fabs(x) > 22) return make(copysign(1, x), 4 * sine * cosine * __ocml_exp_f64(-2 * fabs(x)));
  const double half = __ocml_sinh_f64(x), size = half * half + cosine * cosine;
  return make(half * __ocml_cosh_f64(x) / size, sine * cosine / size);
}

// Kahan's formulas, which are right on both sides of each cut.
static Number asin(double x, double y) {
  const Number u = sqrt(1 - x, -y), v = sqrt(1 + x, y);
  return make(__ocml_atan2_f64(x, __real__ u * __real__ v - __imag__ u * __imag__ v),
              __ocml_asinh_f64(__real__ u * __imag__ v - __imag__ u * __real__ v));
}

static Number acos(double x, double y) {
  const Number u = sqrt(1 - x, -y), v = sqrt(1 + x, y);
  return make(2 * __ocml_atan2_f64(__real__ u, __real__ v),
              __ocml_asinh_f64(__real__ v * __imag__ u - __imag__ v * __real__ u));
}

static Number acosh(double x, double y) {
  const Number angle = acos(x, y);
  return make(fabs(__imag__ angle), copysign(__real__ angle, y));
}

static Number atanh(double x, double y) {
  const double size = fabs(x);
  return make(copysign(log1p(4 * size / ((1 - size) * (1 - size) + y * y)) / 4, x),
              __ocml_atan2_f64(2 * y, (1 - x) * (1 + x) - y * y) / 2);
}

static Number sin(double x, double y) { return over_i(sinh(-y, x)); }
static Number cos(double x, double y) { return cosh(-y, x); }
static Number tan(double x, double y) { return over_i(tanh(-y, x)); }
static Number atan(double x, double y) { return over_i(atanh(-y, x)); }
static Number asinh(double x, double y) { return times_i(asin(y, -x)); }
static Number proj(double x, double y) {
  return is_infinite(x, y) ? make(__builtin_inf(), copysign(0, y)) : make(x, y);
}

static Number pow(double a, double b, double c, double d) {
  const Number logarithm = log(a, b), power = multiply(__real__ logarithm, __imag__ logarithm, c, d);
  return a == 0 && b == 0 && c > 0 ? make(0, 0) : exp(__real__ power, __imag__ power);
}

#define LOCKSTEP_COMPLEX(name)                              \
  Number c##name(double x, double y) { return name(x, y); } \
  Floats c##name##f(Floats z) { return narrow(name(z.x, z.y)); }

extern "C" {
// clang-format off
LOCKSTEP_COMPLEX(acos) LOCKSTEP_COMPLEX(acosh) LOCKSTEP_COMPLEX(asin) LOCKSTEP_COMPLEX(asinh) LOCKSTEP_COMPLEX(atan)
LOCKSTEP_COMPLEX(atanh) LOCKSTEP_COMPLEX(cos) LOCKSTEP_COMPLEX(cosh) LOCKSTEP_COMPLEX(exp) LOCKSTEP_COMPLEX(log)
LOCKSTEP_COMPLEX(proj) LOCKSTEP_COMPLEX(sin) LOCKSTEP_COMPLEX(sinh) LOCKSTEP_COMPLEX(sqrt) LOCKSTEP_COMPLEX(tan)
LOCKSTEP_COMPLEX(tanh)
double cabs(double x, double y) { return hypot(x, y); }
// clang-format on
float cabsf(Floats z) { return hypotf(z.x, z.y); }
double carg(double x, double y) { return __ocml_atan2_f64(y, x); }
float cargf(Floats z) { return __ocml_atan2_f32(z.y, z.x); }
Number cpow(double a, double b, double c, double d) { return pow(a, b, c, d); }
Floats cpowf(Floats z, Floats w) { return narrow(pow(z.x, z.y, w.x, w.y)); }
Number __muldc3(double a, double b, double c, double d) { return multiply(a, b, c, d); }
Floats __mulsc3(float a, float b, float c, float d) { return narrow(multiply(a, b, c, d)); }
Number __divdc3(double a, double b, double c, double d) { return divide(a, b, c, d); }
Floats __divsc3(float a, float b, float c, float d) { return narrow(divide(a, b, c, d)); }
}

#undef LOCKSTEP_COMPLEX

}  // namespace lockstep::detail::complex
