// Makes two normal numbers of two uniform ones, and keeps the second until it is asked for.
#pragma once

#include <cuda_runtime.h>
#include <math.h>

#include "../../curand_globals.h"

namespace lockstep {
namespace detail {
namespace curand {

// 1 - square / (N (N + 1)) (1 - square / ((N + 2) (N + 3)) (...)): the cosine for N = 1, and sin(x) / x for N = 2.
template <int N, int Terms>
struct TaylorSeries {
  template <class Real>
  __host__ __device__ static Real of(Real square) {
    return 1 - square * (Real{1} / (N * (N + 1))) * TaylorSeries<N + 2, Terms - 1>::of(square);
  }
};

template <int N>
struct TaylorSeries<N, 1> {
  template <class Real>
  __host__ __device__ static Real of(Real) {
    return 1;
  }
};

// The sine and the cosine of `quarters` right angles and `rest`, which is at most half of one, times `radius`.
// The angle is known to be small, so this is several times shorter than a library's functions.
template <class Pair, int Terms, class Real>
__host__ __device__ inline Pair on_circle(Real radius, int quarters, Real rest) {
  const Real sine = rest * TaylorSeries<2, Terms>::of(rest * rest);
  const Real cosine = TaylorSeries<1, Terms>::of(rest * rest);
  const bool is_swapped = (quarters & 1) != 0;
  Pair pair;
  pair.x = (is_swapped ? cosine : sine) * ((quarters & 2) != 0 ? -radius : radius);
  pair.y = (is_swapped ? sine : cosine) * (((quarters + 1) & 2) != 0 ? -radius : radius);
  return pair;
}

// cuRAND rounds the angle to a float, in radians.
__host__ __device__ inline float2 normal_pair(float uniform, float angle) {
  const int quarters = (static_cast<int>(angle * (8 / CURAND_2PI)) + 1) >> 1;
  // A small multiple of the right angle's leading bits is exact.
  const float leading = 1.5f + 9.0f / 128;
  const float trailing = static_cast<float>(CURAND_PI_DOUBLE / 2 - static_cast<double>(leading));
  const float whole = static_cast<float>(quarters);
  return on_circle<float2, 5>(sqrtf(-2 * logf(uniform)), quarters, angle - whole * leading - whole * trailing);
}

__host__ __device__ inline double2 normal_pair(double uniform, double turns) {
  const int quarters = (static_cast<int>(8 * turns) + 1) >> 1;
  return on_circle<double2, 9>(sqrt(-2 * log(uniform)), quarters, (4 * turns - quarters) * (CURAND_PI_DOUBLE / 2));
}

// Gives the saved value if `flag` says that it is of this kind. Otherwise it gives half of a new pair, and saves half.
template <class Real, class MakePair>
__host__ __device__ inline Real half_of_pair(int kind, int& flag, Real& saved, MakePair make_pair) {
  if (flag == kind) {
    flag = 0;
    return saved;
  }
  const auto pair = make_pair();
  flag = kind;
  saved = pair.y;
  return pair.x;
}

}  // namespace curand
}  // namespace detail
}  // namespace lockstep
