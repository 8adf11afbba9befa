// This file is built for the kernels' instruction set, so it shares no inline function with others.
#include "small_product.hpp"

namespace lockstep::detail::cublas {
namespace {

#if defined(__AVX512F__)
constexpr int register_bytes = 64;
#elif defined(__AVX__)
constexpr int register_bytes = 32;
#else
constexpr int register_bytes = 16;
#endif

// Some rows of the product, as many as a register holds.
template <class T>
struct Panel {
  static constexpr int lanes = register_bytes / sizeof(T);
  using Lanes __attribute__((vector_size(register_bytes))) = T;

  // Computes `width` columns, whose sums are independent.
  template <int width>
  void multiply(const T* b, int64_t down, int64_t across, T* c, int64_t ldc) const {
    Lanes sums[width] = {};
    for (int l = 0; l < depth; ++l) {
#pragma GCC unroll 8
      for (int j = 0; j < width; ++j) sums[j] += a[l] * b[l * down + j * across];
    }
#pragma GCC unroll 8
    for (int j = 0; j < width; ++j) {
      Lanes result = alpha * sums[j];
      if (beta != 0) result += beta * gather(c + j * ldc, 1);
      if (rows == lanes)
        __builtin_memcpy(c + j * ldc, &result, sizeof(result));
      else
        for (int i = 0; i < rows; ++i) c[i + j * ldc] = result[i];
    }
  }

  Lanes gather(const T* first, int64_t step) const {
    Lanes values = {};
    if (rows == lanes && step == 1)
      __builtin_memcpy(&values, first, sizeof(values));
    else
      for (int i = 0; i < rows; ++i) values[i] = first[i * step];
    return values;
  }

  const Lanes* a;
  int rows;
  int depth;
  T alpha;
  T beta;
};

}  // namespace

template <class T>
void multiply_small(int m, int n, int k, T alpha, SmallFactor a, SmallFactor b, T beta, T* c, int64_t ldc) {
  constexpr int lanes = Panel<T>::lanes, width = 8;
  const T *left = static_cast<const T*>(a.first), *right = static_cast<const T*>(b.first);
  typename Panel<T>::Lanes columns[small_order];
  for (int i = 0; i < m; i += lanes) {
    const Panel<T> panel = {columns, m - i < lanes ? m - i : lanes, k, alpha, beta};
    for (int l = 0; l < k; ++l) columns[l] = panel.gather(left + i * a.down + l * a.across, a.down);
    int j = 0;
    for (; j + width <= n; j += width)
      panel.template multiply<width>(right + j * b.across, b.down, b.across, c + i + j * ldc, ldc);
    for (; j < n; ++j) panel.template multiply<1>(right + j * b.across, b.down, b.across, c + i + j * ldc, ldc);
  }
}

template void multiply_small(int, int, int, float, SmallFactor, SmallFactor, float, float*, int64_t);
template void multiply_small(int, int, int, double, SmallFactor, SmallFactor, double, double*, int64_t);

}  // namespace lockstep::detail::cublas
