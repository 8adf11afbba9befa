// The library's fused multiply-adds and conversions, for a processor with no faster way to them.
#pragma once

#include <cuda_runtime.h>

#include <cmath>

namespace lockstep::detail::plain {

// For a value that is known to fit.
template <class Real>
__device__ __forceinline__ int truncate_in_range(Real x) {
  return static_cast<int>(x);
}

// How a thread holds values that it computes with side by side. It needs no more alignment than one of them.
template <class T, unsigned size>
struct Lanes {
  using Type = T[size];
};

// y = fma(a, x, y), for each of the `values` of packs of floats or doubles.
template <class Pack>
__device__ __forceinline__ void multiply_add_each(const Pack& a, const Pack& x, Pack& y) {
#pragma unroll
  for (unsigned i = 0; i < Pack::size; ++i) {
    if constexpr (sizeof(y.values[0]) == sizeof(float)) {
      y.values[i] = ::fmaf(a.values[i], x.values[i], y.values[i]);
    } else {
      y.values[i] = ::fma(a.values[i], x.values[i], y.values[i]);
    }
  }
}

// A warp adds the product of a 16 x 4 and a 4 x 8 matrix to a 16 x 8 one, each sum by four fma in order.
// Lane 4 * g + t holds a(g, t) and a(g + 8, t); b(t, g); and c(g, 2t), c(g, 2t + 1), c(g + 8, 2t) and c(g + 8, 2t + 1).
__device__ __forceinline__ void multiply_add_16x8x4(const double (&a)[2], double b, double (&c)[4]) {
  constexpr unsigned all = 0xffffffffU;
  const int lane = static_cast<int>(threadIdx.x % 32);
  for (int k = 0; k < 4; ++k) {
    const double rows[] = {__shfl_sync(all, a[0], lane / 4 * 4 + k), __shfl_sync(all, a[1], lane / 4 * 4 + k)};
    const double columns[] = {__shfl_sync(all, b, lane % 4 * 8 + k), __shfl_sync(all, b, lane % 4 * 8 + 4 + k)};
    for (int i = 0; i < 4; ++i) c[i] = ::fma(rows[i / 2], columns[i % 2], c[i]);
  }
}

}  // namespace lockstep::detail::plain
