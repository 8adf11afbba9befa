// This file is built for the kernels' instruction set, so it shares no inline function with others.
#include "small_product.hpp"

namespace lockstep::detail::cublas {
namespace {

// The sums of two registers' rows and so many columns take half of the registers.
#if defined(__AVX512F__)
constexpr int register_bytes = 64, widest = 8;
#elif defined(__AVX__)
constexpr int register_bytes = 32, widest = 4;
#else
constexpr int register_bytes = 16, widest = 4;
#endif

// A large batch comes from main memory, and its next members usually follow this one. They are fetched a line at a
// time, between multiplications, since the CPU drops most of a burst.
constexpr int64_t fetched_ahead = 4096, cache_line = 64;

template <class T>
class SmallProduct {
 public:
  SmallProduct(int m, int k, T alpha, SmallFactor a, T beta)
      : a_(static_cast<const T*>(a.first)),
        original_(a.first),
        lda_(a.across),
        rows_(m),
        depth_(k),
        alpha_(alpha),
        beta_(beta) {
    if (a.down == 1 && m % lanes == 0) return;
    // A copy has columns that fill whole registers.
    for (int l = 0; l < k; ++l) {
      T* column = copy_ + l * small_order;
      for (int i = 0; i < m; ++i) column[i] = a_[i * a.down + l * a.across];
      for (int i = m; i % lanes != 0; ++i) column[i] = 0;
    }
    a_ = copy_;
    lda_ = small_order;
  }

  template <int width>
  void compute_columns(const T* b, int64_t down, int64_t across, T* c, int64_t ldc) {
    int i = 0;
    for (; i + lanes < rows_; i += 2 * lanes) compute_tile<2, width>(i, b, down, across, c + i, ldc);
    if (i < rows_) compute_tile<1, width>(i, b, down, across, c + i, ldc);
  }

 private:
  static constexpr int lanes = register_bytes / sizeof(T);
  // It may lie wherever an element may.
  typedef T Lanes __attribute__((vector_size(register_bytes), aligned(sizeof(T)), may_alias));

  static void fetch(const void* first, int64_t bytes) {
    __builtin_prefetch(static_cast<const char*>(first) + fetched_ahead + bytes);
  }

  template <int height, int width>
  void compute_tile(int row, const T* b, int64_t down, int64_t across, T* c, int64_t ldc) {
    Lanes sums[width * height] = {};
    for (int64_t l = 0; l < depth_; ++l) {
      fetch(original_, (steps_ + l) * cache_line);
      fetch(b, l * cache_line);
      fetch(c, l * cache_line);
      const auto* column = reinterpret_cast<const Lanes*>(a_ + row + l * lda_);
#pragma GCC unroll 16
      for (int s = 0; s < width * height; ++s) sums[s] += column[s % height] * b[l * down + s / height * across];
    }
    steps_ += depth_;

    if (row + height * lanes <= rows_) {
#pragma GCC unroll 16
      for (int s = 0; s < width * height; ++s) {
        Lanes* target = reinterpret_cast<Lanes*>(c + s / height * ldc) + s % height;
        *target = beta_ == 0 ? alpha_ * sums[s] : alpha_ * sums[s] + beta_ * *target;
      }
      return;
    }
    T scaled[width * height * lanes];
#pragma GCC unroll 16
    for (int s = 0; s < width * height; ++s) reinterpret_cast<Lanes*>(scaled)[s] = alpha_ * sums[s];
    for (int j = 0; j < width; ++j, c += ldc)
      for (int i = 0; i < rows_ - row; ++i) c[i] = scaled[i + j * height * lanes] + (beta_ == 0 ? 0 : beta_ * c[i]);
  }

  alignas(register_bytes) T copy_[small_order * small_order];
  const T* a_;
  const void* original_;
  int64_t lda_;
  int64_t steps_ = 0;
  int rows_;
  int depth_;
  T alpha_;
  T beta_;
};

}  // namespace

template <class T>
void multiply_small(int m, int n, int k, T alpha, SmallFactor a, SmallFactor b, T beta, T* c, int64_t ldc) {
  SmallProduct<T> product(m, k, alpha, a, beta);
  const T* right = static_cast<const T*>(b.first);
  int j = 0;
  for (; j + widest <= n; j += widest)
    product.template compute_columns<widest>(right + j * b.across, b.down, b.across, c + j * ldc, ldc);
  for (; j < n; ++j) product.template compute_columns<1>(right + j * b.across, b.down, b.across, c + j * ldc, ldc);
}

template void multiply_small(int, int, int, float, SmallFactor, SmallFactor, float, float*, int64_t);
template void multiply_small(int, int, int, double, SmallFactor, SmallFactor, double, double*, int64_t);

}  // namespace lockstep::detail::cublas
