// CUDA's atomic functions, for the device, the block and the system.
//
// HIP's have no _block forms, and have overloads that CUDA programs define themselves, such as atomicMax on a float.
#pragma once

#include "../../common/device/vector_types.hpp"

// From ROCm 7 on, clang assumes that an atomic's address is not in managed or pinned memory, or a peer's, where some of
// the hardware's instructions are undefined. CUDA's atomics work there.
#if __has_extension(clang_atomic_attributes) && !defined(__AMDGCN_UNSAFE_FP_ATOMICS__)
#define LOCKSTEP_ON_ANY_MEMORY [[clang::atomic(fine_grained_memory, remote_memory)]]
#else
#define LOCKSTEP_ON_ANY_MEMORY
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define LOCKSTEP_ATOMIC(name, T, operation, scope)                                                   \
  __device__ inline T name(T* address, T value) {                                                    \
    LOCKSTEP_ON_ANY_MEMORY {                                                                         \
      return __hip_atomic_##operation(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_##scope); \
    }                                                                                                \
  }

#define LOCKSTEP_COMPARE_AND_SWAP(name, T, scope)                                                       \
  __device__ inline T name(T* address, T expected, T value) {                                           \
    __hip_atomic_compare_exchange_strong(address, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, \
                                         __HIP_MEMORY_SCOPE_##scope);                                   \
    return expected;                                                                                    \
  }

#define LOCKSTEP_ORDERING_AND_BITS(suffix, T, scope)      \
  LOCKSTEP_ATOMIC(atomicMin##suffix, T, fetch_min, scope) \
  LOCKSTEP_ATOMIC(atomicMax##suffix, T, fetch_max, scope) \
  LOCKSTEP_ATOMIC(atomicAnd##suffix, T, fetch_and, scope) \
  LOCKSTEP_ATOMIC(atomicOr##suffix, T, fetch_or, scope)   \
  LOCKSTEP_ATOMIC(atomicXor##suffix, T, fetch_xor, scope)

#define LOCKSTEP_INTEGER(suffix, T, scope)                \
  LOCKSTEP_ORDERING_AND_BITS(suffix, T, scope)            \
  LOCKSTEP_ATOMIC(atomicAdd##suffix, T, fetch_add, scope) \
  LOCKSTEP_ATOMIC(atomicExch##suffix, T, exchange, scope) \
  LOCKSTEP_COMPARE_AND_SWAP(atomicCAS##suffix, T, scope)

// A template gives way to the function that a program for old GPUs defines.
#define LOCKSTEP_REPLACEABLE(...) \
  template <class = void>         \
  LOCKSTEP_ATOMIC(__VA_ARGS__)

#define LOCKSTEP_ATOMICS(suffix, scope, scope_name)                                                                \
  LOCKSTEP_INTEGER(suffix, int, scope)                                                                             \
  LOCKSTEP_INTEGER(suffix, unsigned, scope)                                                                        \
  LOCKSTEP_INTEGER(suffix, unsigned long long, scope)                                                              \
  LOCKSTEP_ORDERING_AND_BITS(suffix, long long, scope)                                                             \
  LOCKSTEP_ATOMIC(atomicAdd##suffix, float, fetch_add, scope)                                                      \
  LOCKSTEP_REPLACEABLE(atomicAdd##suffix, double, fetch_add, scope)                                                \
  LOCKSTEP_ATOMIC(atomicExch##suffix, float, exchange, scope)                                                      \
  LOCKSTEP_COMPARE_AND_SWAP(atomicCAS##suffix, unsigned short, scope)                                              \
  __device__ inline unsigned atomicSub##suffix(unsigned* address, unsigned value) {                                \
    return atomicAdd##suffix(address, 0 - value);                                                                  \
  }                                                                                                                \
  __device__ inline int atomicSub##suffix(int* address, int value) {                                               \
    return atomicAdd##suffix(address, static_cast<int>(0 - static_cast<unsigned>(value)));                         \
  }                                                                                                                \
  __device__ inline unsigned atomicInc##suffix(unsigned* address, unsigned limit) {                                \
    LOCKSTEP_ON_ANY_MEMORY { return __builtin_amdgcn_atomic_inc32(address, limit, __ATOMIC_RELAXED, scope_name); } \
  }                                                                                                                \
  __device__ inline unsigned atomicDec##suffix(unsigned* address, unsigned limit) {                                \
    LOCKSTEP_ON_ANY_MEMORY { return __builtin_amdgcn_atomic_dec32(address, limit, __ATOMIC_RELAXED, scope_name); } \
  }                                                                                                                \
  __device__ inline float2 atomicAdd##suffix(float2* address, float2 value) {                                      \
    return {atomicAdd##suffix(&address->x, value.x), atomicAdd##suffix(&address->y, value.y)};                     \
  }                                                                                                                \
  __device__ inline float4 atomicAdd##suffix(float4* address, float4 value) {                                      \
    return {atomicAdd##suffix(&address->x, value.x), atomicAdd##suffix(&address->y, value.y),                      \
            atomicAdd##suffix(&address->z, value.z), atomicAdd##suffix(&address->w, value.w)};                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

LOCKSTEP_ATOMICS(, AGENT, "agent")
LOCKSTEP_ATOMICS(_block, WORKGROUP, "workgroup")
LOCKSTEP_ATOMICS(_system, SYSTEM, "")

#undef LOCKSTEP_ATOMICS
#undef LOCKSTEP_REPLACEABLE
#undef LOCKSTEP_INTEGER
#undef LOCKSTEP_ORDERING_AND_BITS
#undef LOCKSTEP_COMPARE_AND_SWAP
#undef LOCKSTEP_ATOMIC
#undef LOCKSTEP_ON_ANY_MEMORY
