// CUDA's intrinsics where HIP lacks them or answers differently: its _rn forms are fused, its directed roundings are
// missing or round to nearest, its conversions do not saturate, and its min and max take no mixed types.
//
// Clang declares many of these before any header can rename them. But a function with an enable_if attribute is an
// overload of one without, and wins where both fit equally well. One with more of them wins over that.
#pragma once

#include "../../common/device/bits.hpp"
#include "../../common/device/cache_hints.hpp"
#include "../../common/device/dot_products.hpp"
#include "../../common/device/host_math.hpp"
#include "../../common/device/packed.hpp"
#include "../../common/device/rounding.hpp"

#pragma clang attribute push(__attribute__((enable_if(true, ""))), apply_to = function)

#include "../../common/device/arithmetic.hpp"
#include "../../common/device/conversions.hpp"
#include "../../common/device/integer.hpp"
#include "../../common/device/min_max.hpp"

// The hardware's instructions treat NaN and the two zeros as CUDA does, in one step.
#define LOCKSTEP_PREFERRED __attribute__((enable_if(true, "")))
__device__ inline float min(float a, float b) LOCKSTEP_PREFERRED { return __builtin_fminf(a, b); }
__device__ inline float max(float a, float b) LOCKSTEP_PREFERRED { return __builtin_fmaxf(a, b); }
__device__ inline double min(double a, double b) LOCKSTEP_PREFERRED { return __builtin_fmin(a, b); }
__device__ inline double max(double a, double b) LOCKSTEP_PREFERRED { return __builtin_fmax(a, b); }
#undef LOCKSTEP_PREFERRED

// Programs poll with these, so they must not be served from the compute unit's own cache. The fence empties it.
template <class T>
__device__ inline T __ldcg(const T* address) {
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
  return *address;
}
template <class T>
__device__ inline T __ldcv(const T* address) {
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "");
  return *address;
}

// Without CUDA's float overloads, these would be computed in double.
#define LOCKSTEP_FLOAT_OVERLOAD(name) \
  __device__ inline float name(float x) { return name##f(x); }
LOCKSTEP_FLOAT_OVERLOAD(rsqrt)
LOCKSTEP_FLOAT_OVERLOAD(rcbrt)
LOCKSTEP_FLOAT_OVERLOAD(exp10)
LOCKSTEP_FLOAT_OVERLOAD(sinpi)
LOCKSTEP_FLOAT_OVERLOAD(cospi)
LOCKSTEP_FLOAT_OVERLOAD(erfinv)
LOCKSTEP_FLOAT_OVERLOAD(erfcinv)
LOCKSTEP_FLOAT_OVERLOAD(erfcx)
LOCKSTEP_FLOAT_OVERLOAD(normcdf)
LOCKSTEP_FLOAT_OVERLOAD(normcdfinv)
LOCKSTEP_FLOAT_OVERLOAD(j0)
LOCKSTEP_FLOAT_OVERLOAD(j1)
LOCKSTEP_FLOAT_OVERLOAD(y0)
LOCKSTEP_FLOAT_OVERLOAD(y1)
LOCKSTEP_FLOAT_OVERLOAD(cyl_bessel_i0)
LOCKSTEP_FLOAT_OVERLOAD(cyl_bessel_i1)
#undef LOCKSTEP_FLOAT_OVERLOAD
__device__ inline float jn(int order, float x) { return jnf(order, x); }
__device__ inline float yn(int order, float x) { return ynf(order, x); }
__device__ inline void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
__device__ inline void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }

__device__ inline float __tanhf(float x) { return tanhf(x); }
__device__ inline double fdivide(double a, double b) { return a / b; }
__device__ inline void __trap() { __builtin_trap(); }
// CUDA allows any delay from zero to twice the one asked for. This is some 64 cycles.
__device__ inline void __nanosleep(unsigned nanoseconds) {
  if (nanoseconds >= 64) __builtin_amdgcn_s_sleep(1);
}

#pragma clang attribute pop

// Which memory a pointer leads to. An AMD GPU keeps constants in global memory.
__device__ inline unsigned __isShared(const void* pointer) {
  return __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void*)pointer);
}
__device__ inline unsigned __isLocal(const void* pointer) {
  return __builtin_amdgcn_is_private((const __attribute__((address_space(0))) void*)pointer);
}
__device__ inline unsigned __isGlobal(const void* pointer) { return !__isShared(pointer) && !__isLocal(pointer); }
