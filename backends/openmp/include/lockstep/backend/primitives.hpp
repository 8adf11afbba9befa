// The building blocks of the library's kernels on CPUs. The plain ones state what each must do.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../../../../common/primitives/plain_arithmetic.hpp"
#include "../../../../common/primitives/plain_copies.hpp"
#include "../../../../common/primitives/plain_signals.hpp"

namespace lockstep::detail::backend {

using plain::commit_copies;
using plain::copy_async;
using plain::copy_async_or_zero;
using plain::load_signal;
using plain::multiply_add_16x8x4;
using plain::prefetch_for_later_block;
using plain::store_signal;
using plain::store_whole;
using plain::wait_for_copies;

template <unsigned bytes>
__device__ __forceinline__ void prefetch(const void* address, std::size_t bytes_ahead = 0) {
  constexpr unsigned line_bytes = 64;
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(address) + bytes_ahead;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its array.
  for (unsigned i = 0; i < bytes; i += line_bytes) __builtin_prefetch(reinterpret_cast<const void*>(first + i));
}

// A cast saturates, which takes a CPU several more instructions. The conversion of a vector does not.
template <class Real>
__device__ __forceinline__ int truncate_in_range(Real x) {
  typedef Real Reals __attribute__((vector_size(sizeof(Real))));
  typedef int Integers __attribute__((vector_size(sizeof(int))));
  return __builtin_convertvector(Reals{x}, Integers)[0];
}

// Called between two looks at a signal.
__device__ __forceinline__ void wait_for_other_blocks() {
  offer_core();
  yield();
}

// A reset unregisters host memory, as CUDA's does.
inline unsigned unnoticed_resets(int /*device*/) { return 0; }

// clang would take an array apart, and not always put it together again.
template <class T, unsigned size,
          bool = std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8) && (size > 1) && size * sizeof(T) <= 64>
struct Lanes : plain::Lanes<T, size> {};

template <class T, unsigned size>
struct Lanes<T, size, true> {
  typedef T Type __attribute__((vector_size(size * sizeof(T)), aligned(sizeof(T))));
};

template <class Pack>
__device__ __forceinline__ void multiply_add_each(const Pack& a, const Pack& x, Pack& y) {
  if constexpr (std::is_array_v<decltype(y.values)>) {
    plain::multiply_add_each(a, x, y);
  } else {
    y.values = __builtin_elementwise_fma(a.values, x.values, y.values);
  }
}

}  // namespace lockstep::detail::backend
