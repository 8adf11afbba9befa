// CUDA's warp matrix functions. Each lane holds the elements that it would on an H100.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#ifdef __HIP__
#error "the matrix API (WMMA) is not offered on ROCm's own compiler; it needs a Lockstep that was built with LLVM"
#endif

#ifdef __CUDACC__
#include "../frontend/fragments.hpp"

#define LOCKSTEP_TILES lockstep::detail::tiles

namespace nvcuda {
namespace wmma {

enum layout_t { mem_row_major, mem_col_major };

namespace experimental {
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

// Ties go away from zero.
__device__ inline float __float_to_tf32(float x) {
  const unsigned bits = __float_as_uint(x);
  return __uint_as_float((__builtin_isfinite(x) ? bits + 0x1000 : bits) & ~0x1fffu);
}

template <class Use, int m, int n, int k, class T, class Layout = void>
class alignas(8) fragment {
  using Traits = LOCKSTEP_TILES::Fragment<Use, m, n, k, T, Layout>;

 public:
  using element_type = T;
  using storage_element_type = typename LOCKSTEP_TILES::Element<T>::Stored;
  enum { num_elements = Traits::elements };
  enum { num_storage_elements = Traits::stored_elements };

  storage_element_type x[num_storage_elements];
};

// Elements of fewer than 8 bits take the low bits of the value.
template <class Use, int m, int n, int k, class T, class Layout>
__device__ inline void fill_fragment(fragment<Use, m, n, k, T, Layout>& filled,
                                     const typename LOCKSTEP_TILES::Element<T>::Stored& value) {
  const auto stored = LOCKSTEP_TILES::repeated<LOCKSTEP_TILES::Element<T>::bits>(value);
#pragma unroll
  for (int i = 0; i < filled.num_storage_elements; ++i) filled.x[i] = stored;
}

template <class Use, int m, int n, int k, class T, class Layout>
__device__ inline void load_matrix_sync(
    fragment<Use, m, n, k, T, Layout>& factor,
    const typename LOCKSTEP_TILES::Fragment<Use, m, n, k, T, Layout>::InMemory* tile, unsigned stride) {
  using Traits = LOCKSTEP_TILES::Fragment<Use, m, n, k, T, Layout>;
  static_assert(Traits::operand != 'c', "loading an accumulator takes mem_row_major or mem_col_major");
  LOCKSTEP_TILES::load(factor.x, tile, Traits::bytes_in(stride), LOCKSTEP_TILES::Element<T>::name, Traits::operand, m,
                       n, k, Traits::is_row_major);
  constexpr int own = Traits::own_elements, copies = Traits::elements / own;
  if (copies >= 2) __builtin_memcpy(factor.x + own, factor.x, own * sizeof factor.x[0]);
  if (copies == 4) __builtin_memcpy(factor.x + 2 * own, factor.x, 2 * own * sizeof factor.x[0]);
}

// The compiler needs the layout as a constant.
#define LOCKSTEP_MOVE(move, registers)                                                                               \
  layout == mem_row_major                                                                                            \
      ? LOCKSTEP_TILES::move(registers, tile, stride * sizeof(T), LOCKSTEP_TILES::Element<T>::name, 'c', m, n, k, 1) \
      : LOCKSTEP_TILES::move(registers, tile, stride * sizeof(T), LOCKSTEP_TILES::Element<T>::name, 'c', m, n, k, 0)

template <int m, int n, int k, class T>
__device__ inline void load_matrix_sync(fragment<accumulator, m, n, k, T>& sum,
                                        const typename LOCKSTEP_TILES::Element<T>::Stored* tile, unsigned stride,
                                        layout_t layout) {
  LOCKSTEP_MOVE(load, sum.x);
}

template <int m, int n, int k, class T>
__device__ inline void store_matrix_sync(typename LOCKSTEP_TILES::Element<T>::Stored* tile,
                                         const fragment<accumulator, m, n, k, T>& sum, unsigned stride,
                                         layout_t layout) {
  LOCKSTEP_MOVE(store, sum.x);
}

#undef LOCKSTEP_MOVE

#define LOCKSTEP_MULTIPLY(D, T, C, variant)                                                                        \
  LOCKSTEP_TILES::multiply(d.x, a.x, b.x, c.x, LOCKSTEP_TILES::Element<D>::name, LOCKSTEP_TILES::Element<T>::name, \
                           LOCKSTEP_TILES::Element<T>::name, LOCKSTEP_TILES::Element<C>::name, m, n, k, variant)

template <int m, int n, int k, class D, class T, class LayoutA, class LayoutB, class C>
__device__ inline void mma_sync(fragment<accumulator, m, n, k, D>& d, const fragment<matrix_a, m, n, k, T, LayoutA>& a,
                                const fragment<matrix_b, m, n, k, T, LayoutB>& b,
                                const fragment<accumulator, m, n, k, C>& c) {
  static_assert(LOCKSTEP_TILES::accumulates<C, T>() && LOCKSTEP_TILES::accumulates<D, T>(),
                "WMMA has no product of these factors with such an accumulator");
  static_assert(LOCKSTEP_TILES::Element<T>::bits > 1, "the product of single bits is bmma_sync");
  LOCKSTEP_MULTIPLY(D, T, C, "");
}

template <int m, int n, int k, class T, class LayoutA, class LayoutB>
__device__ inline void mma_sync(fragment<accumulator, m, n, k, int>& d,
                                const fragment<matrix_a, m, n, k, T, LayoutA>& a,
                                const fragment<matrix_b, m, n, k, T, LayoutB>& b,
                                const fragment<accumulator, m, n, k, int>& c, bool saturates) {
  saturates ? LOCKSTEP_MULTIPLY(int, T, int, "satfinite") : mma_sync(d, a, b, c);
}

template <int m, int n, int k>
__device__ inline void bmma_sync(fragment<accumulator, m, n, k, int>& d,
                                 const fragment<matrix_a, m, n, k, experimental::precision::b1, row_major>& a,
                                 const fragment<matrix_b, m, n, k, experimental::precision::b1, col_major>& b,
                                 const fragment<accumulator, m, n, k, int>& c,
                                 experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                                 experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  operation == experimental::bmmaBitOpAND ? LOCKSTEP_MULTIPLY(int, experimental::precision::b1, int, "and")
                                          : LOCKSTEP_MULTIPLY(int, experimental::precision::b1, int, "xor");
}

#undef LOCKSTEP_MULTIPLY

}  // namespace wmma
}  // namespace nvcuda

#undef LOCKSTEP_TILES
#endif

// Programs test this to learn whether the header is there.
#define __CUDA_MMA_H__
