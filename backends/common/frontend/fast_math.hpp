// CUDA's fast, approximate intrinsics. Here they are the accurate functions, with a GPU's domains.
#pragma once

#include <math.h>

// glibc declares these names, as aliases that it does not export, so they must be declared as it does.
extern "C" {
inline float __expf(float x) noexcept { return expf(x); }
inline float __exp10f(float x) noexcept { return exp10f(x); }
inline float __logf(float x) noexcept { return logf(x); }
inline float __log2f(float x) noexcept { return log2f(x); }
inline float __log10f(float x) noexcept { return log10f(x); }
inline float __sinf(float x) noexcept { return sinf(x); }
inline float __cosf(float x) noexcept { return cosf(x); }
inline float __tanf(float x) noexcept { return tanf(x); }
inline float __tanhf(float x) noexcept { return tanhf(x); }
inline void __sincosf(float x, float* sine, float* cosine) noexcept { sincosf(x, sine, cosine); }

// CUDA defines it by this formula, so a negative base gives NaN whatever the exponent.
inline float __powf(float x, float y) noexcept { return exp2f(y * log2f(x)); }
}

// A divisor beyond 2^126 counts as infinite.
inline float __fdividef(float x, float y) { return x / (fabsf(y) > 1 / __FLT_MIN__ ? y * __builtin_inff() : y); }
