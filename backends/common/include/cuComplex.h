// CUDA's complex numbers: a float2 or double2 with the real part in x and the imaginary part in y.
#pragma once

#include <math.h>
#include <vector_types.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#ifdef __cplusplus
#define LOCKSTEP_COMPLEX_FUNCTION __host__ __device__ inline
#else
#define LOCKSTEP_COMPLEX_FUNCTION static __inline__
#endif

// Division is by Smith's method. It works with the ratio of the divisor's parts, since their squares could overflow or
// vanish. Turning both numbers by a right angle leaves the quotient as it is, and makes the divisor's real part the
// larger.
#define LOCKSTEP_COMPLEX(Complex, Real, f)                                                                           \
  LOCKSTEP_COMPLEX_FUNCTION Complex make_##Complex(Real real_part, Real imaginary) {                                 \
    const Complex number = {real_part, imaginary};                                                                   \
    return number;                                                                                                   \
  }                                                                                                                  \
  LOCKSTEP_COMPLEX_FUNCTION Real cuCreal##f(Complex a) { return a.x; }                                               \
  LOCKSTEP_COMPLEX_FUNCTION Real cuCimag##f(Complex a) { return a.y; }                                               \
  LOCKSTEP_COMPLEX_FUNCTION Real cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                                 \
  LOCKSTEP_COMPLEX_FUNCTION Complex cuConj##f(Complex a) { return make_##Complex(a.x, -a.y); }                       \
  LOCKSTEP_COMPLEX_FUNCTION Complex cuCadd##f(Complex a, Complex b) { return make_##Complex(a.x + b.x, a.y + b.y); } \
  LOCKSTEP_COMPLEX_FUNCTION Complex cuCsub##f(Complex a, Complex b) { return make_##Complex(a.x - b.x, a.y - b.y); } \
  LOCKSTEP_COMPLEX_FUNCTION Complex cuCmul##f(Complex a, Complex b) {                                                \
    return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                                             \
  }                                                                                                                  \
  LOCKSTEP_COMPLEX_FUNCTION Complex cuCdiv##f(Complex a, Complex b) {                                                \
    if (__builtin_fabs(b.x) < __builtin_fabs(b.y)) {                                                                 \
      a = make_##Complex(a.y, -a.x);                                                                                 \
      b = make_##Complex(b.y, -b.x);                                                                                 \
    }                                                                                                                \
    const Real ratio = b.y / b.x;                                                                                    \
    const Real scale = b.x + b.y * ratio;                                                                            \
    return make_##Complex((a.x + a.y * ratio) / scale, (a.y - a.x * ratio) / scale);                                 \
  }                                                                                                                  \
  LOCKSTEP_COMPLEX_FUNCTION Complex cuCfma##f(Complex a, Complex b, Complex c) {                                     \
    return make_##Complex(c.x + a.x * b.x - a.y * b.y, c.y + a.x * b.y + a.y * b.x);                                 \
  }

LOCKSTEP_COMPLEX(cuFloatComplex, float, f)
LOCKSTEP_COMPLEX(cuDoubleComplex, double, )

LOCKSTEP_COMPLEX_FUNCTION cuComplex make_cuComplex(float real_part, float imaginary) {
  return make_cuFloatComplex(real_part, imaginary);
}
LOCKSTEP_COMPLEX_FUNCTION cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) {
  return make_cuDoubleComplex(a.x, a.y);
}
LOCKSTEP_COMPLEX_FUNCTION cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return make_cuFloatComplex((float)a.x, (float)a.y);
}

#undef LOCKSTEP_COMPLEX
#undef LOCKSTEP_COMPLEX_FUNCTION
