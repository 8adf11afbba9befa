// The building blocks of the library's kernels on NVIDIA GPUs. The plain ones state what each must do.
#pragma once

#include <cuda_runtime.h>

#include "../../../../common/primitives/plain_arithmetic.hpp"
#include "../../../../common/primitives/plain_copies.hpp"
#include "../../../../common/primitives/plain_signals.hpp"

namespace lockstep::detail::backend {

using plain::Lanes;
using plain::load_signal;
using plain::multiply_add_each;
using plain::prefetch;
using plain::store_signal;
using plain::truncate_in_range;

// nvcc splits an assignment into words, and fails to join them again if another branch stores some of the same ones.
template <class T>
__device__ __forceinline__ void store_whole(T* to, const T& value) {
  if constexpr (sizeof(T) == 16 && alignof(T) == 16) {
    uint4 words;
    __builtin_memcpy(&words, &value, sizeof words);
    asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};"
                 :
                 : "l"(__cvta_generic_to_global(to)), "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w));
  } else {
    *to = value;
  }
}

__device__ __forceinline__ void prefetch_for_later_block(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(address)));
}

// Called between two looks at a signal.
__device__ __forceinline__ void wait_for_other_blocks() {
#if __CUDA_ARCH__ >= 700
  __nanosleep(100);
#endif
}

// How often a device has been reset in a way that leaves host memory registered. CUDA's reset never does.
inline unsigned unnoticed_resets(int /*device*/) { return 0; }

#if __CUDA_ARCH__ >= 800

template <class T>
inline constexpr bool copies_asynchronously =
    alignof(T) == sizeof(T) && (sizeof(T) == 4 || sizeof(T) == 8 || sizeof(T) == 16);

__device__ __forceinline__ unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// Only the widest copy can leave the first-level cache alone.
template <class T>
__device__ __forceinline__ void copy_async(T* to, const T* from) {
  if constexpr (!copies_asynchronously<T>) {
    *to = *from;
  } else if constexpr (sizeof(T) == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "r"(shared_address(to)), "l"(from));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" : : "r"(shared_address(to)), "l"(from), "n"(sizeof(T)));
  }
}

template <class T>
__device__ __forceinline__ void copy_async_or_zero(T* to, const T* from, bool exists) {
  static_assert(copies_asynchronously<T>);
  const unsigned bytes = exists ? sizeof(T) : 0;
  if constexpr (sizeof(T) == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" : : "r"(shared_address(to)), "l"(from), "r"(bytes));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;"
                 :
                 : "r"(shared_address(to)), "l"(from), "n"(sizeof(T)), "r"(bytes));
  }
}

__device__ __forceinline__ void commit_copies() { asm volatile("cp.async.commit_group;"); }

template <unsigned newest>
__device__ __forceinline__ void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" : : "n"(newest) : "memory");
}

__device__ __forceinline__ void multiply_add_16x8x4(const double (&a)[2], double b, double (&c)[4]) {
#if __CUDA_ARCH__ >= 900
  asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
               : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
               : "d"(a[0]), "d"(a[1]), "d"(b));
#else
#pragma unroll
  for (unsigned half = 0; half < 2; ++half) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(c[2 * half]), "+d"(c[2 * half + 1])
                 : "d"(a[half]), "d"(b));
  }
#endif
}

#else

using plain::commit_copies;
using plain::copy_async;
using plain::copy_async_or_zero;
using plain::multiply_add_16x8x4;
using plain::wait_for_copies;

#endif

}  // namespace lockstep::detail::backend
