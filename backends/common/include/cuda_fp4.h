// CUDA's 4-bit float E2M1, alone and in twos and fours. It converts, and has no arithmetic.
#pragma once

#include "cuda_fp8.h"

using __nv_fp4_storage_t = unsigned char;
using __nv_fp4x2_storage_t = unsigned char;
using __nv_fp4x4_storage_t = unsigned short;

enum __nv_fp4_interpretation_t { __NV_E2M1 };

#define LOCKSTEP_FLOAT8 lockstep::detail::float8

// `real` is the value of `x`, as a float or a double. It is rounded to the nearest number or toward zero.
#define LOCKSTEP_NARROWING(name, One, Pair, real)                                                          \
  __host__ __device__ inline __nv_fp4_storage_t __nv_cvt_##name##_to_fp4(One x, __nv_fp4_interpretation_t, \
                                                                         cudaRoundMode mode) {             \
    return LOCKSTEP_FLOAT8::to_e2m1(real, mode != cudaRoundNearest);                                       \
  }                                                                                                        \
  __host__ __device__ inline __nv_fp4x2_storage_t __nv_cvt_##name##2_to_fp4x2(                             \
      Pair pair, __nv_fp4_interpretation_t kind, cudaRoundMode mode) {                                     \
    const One first = {pair.x}, second = {pair.y};                                                         \
    return LOCKSTEP_FLOAT8::pair_of(__nv_cvt_##name##_to_fp4(first, kind, mode),                           \
                                    __nv_cvt_##name##_to_fp4(second, kind, mode), 4);                      \
  }
LOCKSTEP_NARROWING(float, float, float2, x)
LOCKSTEP_NARROWING(double, double, double2, x)
LOCKSTEP_NARROWING(halfraw, __half_raw, __half2_raw, __half2float(x))
LOCKSTEP_NARROWING(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __bfloat162float(x))
#undef LOCKSTEP_NARROWING

__host__ __device__ inline __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t x, __nv_fp4_interpretation_t) {
  return __float2half(LOCKSTEP_FLOAT8::from_e2m1(x));
}

__host__ __device__ inline __half2_raw __nv_cvt_fp4x2_to_halfraw2(__nv_fp4x2_storage_t x,
                                                                  __nv_fp4_interpretation_t kind) {
  return {__nv_cvt_fp4_to_halfraw(x, kind).x, __nv_cvt_fp4_to_halfraw(x >> 4, kind).x};
}

#define LOCKSTEP_ONE __nv_fp4_e2m1
#define LOCKSTEP_TWO __nv_fp4x2_e2m1
#define LOCKSTEP_FOUR __nv_fp4x4_e2m1
#define LOCKSTEP_BITS 4
#define LOCKSTEP_NARROW(x) LOCKSTEP_FLOAT8::to_e2m1(x, false)
#define LOCKSTEP_WIDEN(bits) LOCKSTEP_FLOAT8::from_e2m1(bits)
#include "../fp8/classes.def"

#undef LOCKSTEP_FLOAT8

// Programs and libraries test these to learn whether the types are there.
#define __CUDA_FP4_H__
#define __CUDA_FP4_TYPES_EXIST__
