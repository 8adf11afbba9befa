// CUDA's 8-bit floats: E4M3, E5M2 and the scale E8M0, alone and in twos and fours. They convert, and have no
// arithmetic.
#pragma once

#include "../fp8/formats.hpp"
#include "cuda_bf16.h"

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

#define LOCKSTEP_FLOAT8 lockstep::detail::float8
#define LOCKSTEP_FORMAT(kind) ((kind) == __NV_E4M3 ? LOCKSTEP_FLOAT8::e4m3() : LOCKSTEP_FLOAT8::e5m2())

// `real` is the value of `x`, as a float or a double. An E8M0 is rounded toward zero or up.
#define LOCKSTEP_NARROWING(name, Type, real)                                                                    \
  __host__ __device__ inline __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(Type x, __nv_saturation_t saturation,  \
                                                                         __nv_fp8_interpretation_t kind) {      \
    return LOCKSTEP_FLOAT8::nearest(real, LOCKSTEP_FORMAT(kind), saturation == __NV_SATFINITE);                 \
  }                                                                                                             \
  __host__ __device__ inline __nv_fp8_storage_t __nv_cvt_##name##_to_e8m0(Type x, __nv_saturation_t saturation, \
                                                                          cudaRoundMode mode) {                 \
    return LOCKSTEP_FLOAT8::exponent_of(real, mode == cudaRoundPosInf, saturation == __NV_SATFINITE);           \
  }
LOCKSTEP_NARROWING(float, float, x)
LOCKSTEP_NARROWING(double, double, x)
LOCKSTEP_NARROWING(halfraw, __half_raw, __half2float(x))
LOCKSTEP_NARROWING(bfloat16raw, __nv_bfloat16_raw, __bfloat162float(x))
#undef LOCKSTEP_NARROWING

#define LOCKSTEP_PAIRWISE(name, Pair, single, One, Choice)                                                       \
  __host__ __device__ inline __nv_fp8x2_storage_t name(Pair pair, __nv_saturation_t saturation, Choice choice) { \
    const One first = {pair.x}, second = {pair.y};                                                               \
    return LOCKSTEP_FLOAT8::pair_of(single(first, saturation, choice), single(second, saturation, choice));      \
  }
LOCKSTEP_PAIRWISE(__nv_cvt_float2_to_fp8x2, float2, __nv_cvt_float_to_fp8, float, __nv_fp8_interpretation_t)
LOCKSTEP_PAIRWISE(__nv_cvt_double2_to_fp8x2, double2, __nv_cvt_double_to_fp8, double, __nv_fp8_interpretation_t)
LOCKSTEP_PAIRWISE(__nv_cvt_halfraw2_to_fp8x2, __half2_raw, __nv_cvt_halfraw_to_fp8, __half_raw,
                  __nv_fp8_interpretation_t)
LOCKSTEP_PAIRWISE(__nv_cvt_bfloat16raw2_to_fp8x2, __nv_bfloat162_raw, __nv_cvt_bfloat16raw_to_fp8, __nv_bfloat16_raw,
                  __nv_fp8_interpretation_t)
LOCKSTEP_PAIRWISE(__nv_cvt_float2_to_e8m0x2, float2, __nv_cvt_float_to_e8m0, float, cudaRoundMode)
LOCKSTEP_PAIRWISE(__nv_cvt_double2_to_e8m0x2, double2, __nv_cvt_double_to_e8m0, double, cudaRoundMode)
LOCKSTEP_PAIRWISE(__nv_cvt_bfloat162raw_to_e8m0x2, __nv_bfloat162_raw, __nv_cvt_bfloat16raw_to_e8m0, __nv_bfloat16_raw,
                  cudaRoundMode)
#undef LOCKSTEP_PAIRWISE

__host__ __device__ inline __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t kind) {
  return __float2half(LOCKSTEP_FLOAT8::widen(x, LOCKSTEP_FORMAT(kind)));
}

__host__ __device__ inline __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x,
                                                                  __nv_fp8_interpretation_t kind) {
  return {__nv_cvt_fp8_to_halfraw(x & 0xff, kind).x, __nv_cvt_fp8_to_halfraw(x >> 8, kind).x};
}

__host__ __device__ inline __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return __float2bfloat16(LOCKSTEP_FLOAT8::with_exponent(x));
}

__host__ __device__ inline __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t x) {
  return {__nv_cvt_e8m0_to_bf16raw(x & 0xff).x, __nv_cvt_e8m0_to_bf16raw(x >> 8).x};
}

#define LOCKSTEP_ONE __nv_fp8_e4m3
#define LOCKSTEP_TWO __nv_fp8x2_e4m3
#define LOCKSTEP_FOUR __nv_fp8x4_e4m3
#define LOCKSTEP_BITS 8
#define LOCKSTEP_NARROW(x) LOCKSTEP_FLOAT8::nearest(x, LOCKSTEP_FLOAT8::e4m3(), true)
#define LOCKSTEP_WIDEN(bits) LOCKSTEP_FLOAT8::widen(bits, LOCKSTEP_FLOAT8::e4m3())
#include "../fp8/classes.def"

#define LOCKSTEP_ONE __nv_fp8_e5m2
#define LOCKSTEP_TWO __nv_fp8x2_e5m2
#define LOCKSTEP_FOUR __nv_fp8x4_e5m2
#define LOCKSTEP_BITS 8
#define LOCKSTEP_NARROW(x) LOCKSTEP_FLOAT8::nearest(x, LOCKSTEP_FLOAT8::e5m2(), true)
#define LOCKSTEP_WIDEN(bits) LOCKSTEP_FLOAT8::widen(bits, LOCKSTEP_FLOAT8::e5m2())
#include "../fp8/classes.def"

#define LOCKSTEP_ONE __nv_fp8_e8m0
#define LOCKSTEP_TWO __nv_fp8x2_e8m0
#define LOCKSTEP_FOUR __nv_fp8x4_e8m0
#define LOCKSTEP_BITS 8
#define LOCKSTEP_NARROW(x) LOCKSTEP_FLOAT8::exponent_of(x, true, true)
#define LOCKSTEP_WIDEN(bits) LOCKSTEP_FLOAT8::with_exponent(bits)
#include "../fp8/classes.def"

#undef LOCKSTEP_FORMAT
#undef LOCKSTEP_FLOAT8

// Programs and libraries test these to learn whether the types are there.
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__
