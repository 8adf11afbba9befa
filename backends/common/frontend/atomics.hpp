// CUDA's atomic functions. On a CPU the _block and _system forms are the plain ones, since all workers share one
// memory.
//
// CUDA promises only relaxed ordering, and an AMD GPU gets that. But many programs lean on more, and acquire-release
// costs x86 nothing extra.
// The overloads are CUDA's and no more, so operands convert as under nvcc and a program can add its own.
#pragma once

#include "../device/bits.hpp"
#include "../device/vector_types.hpp"
#include "builtins.hpp"
#include "check.hpp"

namespace lockstep {
namespace detail {
namespace atomic {

template <class T>
inline T load(T* address) {
  T value;
  __atomic_load(address, &value, __ATOMIC_ACQUIRE);
  return value;
}

// Stores `value` if the address holds the bits of `expected`, which receives what it held.
template <class T>
inline bool replace(T* address, T& expected, T value) {
  return __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

template <class T>
inline T exchange(T* address, T value) {
  T old;
  __atomic_exchange(address, &value, &old, __ATOMIC_ACQ_REL);
  return old;
}

// Stores `next(old)`.
template <class T, class Next>
inline T update(T* address, Next next) {
  T old = load(address);
  while (!replace<T>(address, old, next(old))) continue;
  return old;
}

// These are single instructions to LLVM, which lets the SIMD engine serve a whole warp at once.
inline unsigned increment(unsigned* address, unsigned limit) LOCKSTEP_NAMED(increment);
inline unsigned increment(unsigned* address, unsigned limit) {
  return update(address, [=](unsigned old) { return old >= limit ? 0 : old + 1; });
}

inline unsigned decrement(unsigned* address, unsigned limit) LOCKSTEP_NAMED(decrement);
inline unsigned decrement(unsigned* address, unsigned limit) {
  return update(address, [=](unsigned old) { return old == 0 || old > limit ? limit : old - 1; });
}

template <class T>
inline T add_real(T* address, T value) {
  return __atomic_fetch_add(address, value, __ATOMIC_ACQ_REL);
}
template <class T>
inline T lower(T* address, T value) {
  return __atomic_fetch_min(address, value, __ATOMIC_ACQ_REL);
}
template <class T>
inline T raise(T* address, T value) {
  return __atomic_fetch_max(address, value, __ATOMIC_ACQ_REL);
}

// The __atomic builtins would send 16 bytes to libatomic, which programs do not link.
#ifdef __x86_64__
__attribute__((target("cx16")))
#endif
inline __uint128_t
compare_and_swap_wide(void* address, __uint128_t expected, __uint128_t value) {
  return __sync_val_compare_and_swap(static_cast<__uint128_t*>(address), expected, value);
}

template <class T, bool = sizeof(T) == 16 && alignof(T) >= 16>
struct Wide {};

template <class T>
struct Wide<T, true> {
  using Type = T;
};

}  // namespace atomic
}  // namespace detail
}  // namespace lockstep

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define LOCKSTEP_FETCH(name, T, operation)                                                   \
  inline T name(T* address, T value) {                                                       \
    LOCKSTEP_NOTE_SCOPE return __atomic_fetch_##operation(address, value, __ATOMIC_ACQ_REL); \
  }

#define LOCKSTEP_UPDATE(name, T, function) \
  inline T name(T* address, T value) { LOCKSTEP_NOTE_SCOPE return lockstep::detail::atomic::function(address, value); }

#define LOCKSTEP_COMPARE_AND_SWAP(name, T)                       \
  inline T name(T* address, T expected, T value) {               \
    LOCKSTEP_NOTE_SCOPE                                          \
    lockstep::detail::atomic::replace(address, expected, value); \
    return expected;                                             \
  }

#define LOCKSTEP_ANY_INTEGER(scope, T)        \
  LOCKSTEP_FETCH(atomicAnd##scope, T, and)    \
  LOCKSTEP_FETCH(atomicOr##scope, T, or)      \
  LOCKSTEP_FETCH(atomicXor##scope, T, xor)    \
  LOCKSTEP_UPDATE(atomicMin##scope, T, lower) \
  LOCKSTEP_UPDATE(atomicMax##scope, T, raise)

#define LOCKSTEP_FULL_INTEGER(scope, T)           \
  LOCKSTEP_ANY_INTEGER(scope, T)                  \
  LOCKSTEP_FETCH(atomicAdd##scope, T, add)        \
  LOCKSTEP_UPDATE(atomicExch##scope, T, exchange) \
  LOCKSTEP_COMPARE_AND_SWAP(atomicCAS##scope, T)

// These came with compute capability 9.0. They are templates so that they yield to the overloads that programs for
// older GPUs define. A vector's components are each atomic, but not the whole.
#define LOCKSTEP_WIDE(scope)                                                                                         \
  template <class = void>                                                                                            \
  inline float2 atomicAdd##scope(float2* address, float2 value) {                                                    \
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};                                       \
  }                                                                                                                  \
  template <class = void>                                                                                            \
  inline float4 atomicAdd##scope(float4* address, float4 value) {                                                    \
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y), atomicAdd(&address->z, value.z),       \
            atomicAdd(&address->w, value.w)};                                                                        \
  }                                                                                                                  \
  template <class T>                                                                                                 \
  inline typename lockstep::detail::atomic::Wide<T>::Type atomicCAS##scope(T* address, T expected, T value) {        \
    using lockstep::detail::bits_as;                                                                                 \
    const __uint128_t old = lockstep::detail::atomic::compare_and_swap_wide(address, bits_as<__uint128_t>(expected), \
                                                                            bits_as<__uint128_t>(value));            \
    __builtin_memcpy(static_cast<void*>(&value), &old, sizeof old);                                                  \
    return value;                                                                                                    \
  }                                                                                                                  \
  template <class T>                                                                                                 \
  inline typename lockstep::detail::atomic::Wide<T>::Type atomicExch##scope(T* address, T value) {                   \
    using lockstep::detail::bits_as;                                                                                 \
    for (T expected = value;;) {                                                                                     \
      const T old = ::atomicCAS##scope(address, expected, value);                                                    \
      if (bits_as<__uint128_t>(old) == bits_as<__uint128_t>(expected)) return old;                                   \
      expected = old;                                                                                                \
    }                                                                                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

// A template gives way to the function that a program for old GPUs defines.
#define LOCKSTEP_REPLACEABLE(...) \
  template <class = void>         \
  LOCKSTEP_UPDATE(__VA_ARGS__)

#define LOCKSTEP_ATOMICS(scope)                            \
  LOCKSTEP_FULL_INTEGER(scope, int)                        \
  LOCKSTEP_FULL_INTEGER(scope, unsigned)                   \
  LOCKSTEP_FULL_INTEGER(scope, unsigned long long)         \
  LOCKSTEP_ANY_INTEGER(scope, long long)                   \
  LOCKSTEP_FETCH(atomicSub##scope, int, sub)               \
  LOCKSTEP_FETCH(atomicSub##scope, unsigned, sub)          \
  LOCKSTEP_UPDATE(atomicInc##scope, unsigned, increment)   \
  LOCKSTEP_UPDATE(atomicDec##scope, unsigned, decrement)   \
  LOCKSTEP_UPDATE(atomicAdd##scope, float, add_real)       \
  LOCKSTEP_REPLACEABLE(atomicAdd##scope, double, add_real) \
  LOCKSTEP_UPDATE(atomicExch##scope, float, exchange)      \
  LOCKSTEP_COMPARE_AND_SWAP(atomicCAS##scope, unsigned short) LOCKSTEP_WIDE(scope)

#define LOCKSTEP_NOTE_SCOPE LOCKSTEP_SCOPE(device)
LOCKSTEP_ATOMICS()
#undef LOCKSTEP_NOTE_SCOPE
#define LOCKSTEP_NOTE_SCOPE LOCKSTEP_SCOPE(system)
LOCKSTEP_ATOMICS(_system)
#undef LOCKSTEP_NOTE_SCOPE
#define LOCKSTEP_NOTE_SCOPE LOCKSTEP_SCOPE(block) LOCKSTEP_IF_CHECKED(lockstep::detail::checker::narrow_scope(address);)
LOCKSTEP_ATOMICS(_block)

#undef LOCKSTEP_NOTE_SCOPE
#undef LOCKSTEP_ATOMICS
#undef LOCKSTEP_REPLACEABLE
#undef LOCKSTEP_WIDE
#undef LOCKSTEP_FULL_INTEGER
#undef LOCKSTEP_ANY_INTEGER
#undef LOCKSTEP_UPDATE
#undef LOCKSTEP_COMPARE_AND_SWAP
#undef LOCKSTEP_FETCH
