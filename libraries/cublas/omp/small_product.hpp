// Products of small real matrices. A BLAS spends longer on its buffers, and on their lock, than on these.
#pragma once

#include <cstdint>

namespace lockstep::detail::cublas {

constexpr int small_order = 32;

// The element of a factor at row i and column j is first[i * down + j * across].
struct SmallFactor {
  const void* first;
  int64_t down;
  int64_t across;
};

// c = alpha a b + beta c, where no size is above small_order. With a beta of zero, c is not read.
template <class T>
void multiply_small(int m, int n, int k, T alpha, SmallFactor a, SmallFactor b, T beta, T* c, int64_t ldc);

}  // namespace lockstep::detail::cublas
