// The C functions for the operations. Each makes views of its pointers, and calls what the library has compiled.
#include <cstdint>
#include <cstring>

#include <lockstep/elementwise.hpp>
#include <lockstep/filters.hpp>
#include <lockstep/histogram.hpp>
#include <lockstep/linear_algebra.hpp>
#include <lockstep/reductions.hpp>
#include <lockstep/scans.hpp>

#include "entry.hpp"

namespace lockstep::c {
namespace {

// C does not say where an array ends, so a shape need only fit in the address space.
template <class T>
View<T> endless(T* data) {
  return {data, PTRDIFF_MAX / sizeof(T)};
}

// The factor that has this shape once it is transposed, if it is.
template <class T>
Factor<T> factor(bool transpose, const T* data, size_t rows, size_t columns, size_t stride) {
  return {matrix(endless(data), transpose ? columns : rows, transpose ? rows : columns, stride), transpose};
}

template <class Weights>
Weights read_weights(const void* values) {
  Weights weights;
  std::memcpy(&weights, required(values, "weights"), sizeof weights);
  return weights;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
// clang-format off

#define WITH_STREAM(...) (__VA_ARGS__, lks_stream stream)

// Defines lks_NAME as the C++ function `call` of the arguments. Both lists lack the stream.
#define OPERATION(name, parameters, call, ...) \
  LOCKSTEP_ENTRY(name, WITH_STREAM parameters, call(__VA_ARGS__, native(stream)))

#define REDUCTION(name, S, parameters, ...)                             \
  LOCKSTEP_ENTRY(name##_##S, WITH_STREAM parameters,                    \
                 required(result, "result");                            \
                 *result = lockstep::name(__VA_ARGS__, native(stream))) \
  OPERATION(name##_async_##S, parameters, name##_async, __VA_ARGS__, View(result, 1))

#define FOR_NUMBERS(S, T)                                                                                           \
  OPERATION(fill_##S, (size_t n, T* y, T value), fill, View(y, n), value)                                           \
  OPERATION(copy_##S, (size_t n, const T* x, T* y), copy, View(x, n), View(y, n))                                   \
  OPERATION(scale_##S, (size_t n, T a, const T* x, T* y), scale, a, View(x, n), View(y, n))                         \
  OPERATION(add_##S, (size_t n, const T* x, const T* y, T* z), add, View(x, n), View(y, n), View(z, n))             \
  OPERATION(axpy_##S, (size_t n, T a, const T* x, T* y), axpy, a, View(x, n), View(y, n))                           \
  OPERATION(triad_##S, (size_t n, T a, const T* x, const T* y, T* z), triad, a, View(x, n), View(y, n), View(z, n)) \
  OPERATION(inclusive_scan_##S, (size_t n, const T* x, T* y), inclusive_scan, View(x, n), View(y, n))               \
  OPERATION(exclusive_scan_##S, (size_t n, const T* x, T* y), exclusive_scan, View(x, n), View(y, n))               \
  REDUCTION(sum, S, (size_t n, const T* x, T* result), View(x, n))                                                  \
  REDUCTION(dot, S, (size_t n, const T* x, const T* y, T* result), View(x, n), View(y, n))                          \
  REDUCTION(min, S, (size_t n, const T* x, T* result), View(x, n))                                                  \
  REDUCTION(max, S, (size_t n, const T* x, T* result), View(x, n))                                                  \
  REDUCTION(argmin, S, (size_t n, const T* x, size_t* result), View(x, n))                                          \
  REDUCTION(argmax, S, (size_t n, const T* x, size_t* result), View(x, n))                                          \
  OPERATION(transpose_##S, (size_t rows, size_t columns, const T* a, size_t a_stride, T* b, size_t b_stride),       \
            transpose, matrix(endless(a), rows, columns, a_stride), matrix(endless(b), columns, rows, b_stride))
LKS_FOR_NUMBERS(FOR_NUMBERS)

#define FOR_COUNTS(S, T)                                                                                         \
  OPERATION(histogram_u8_##S, (size_t n, const uint8_t* x, T* counts), histogram, View(x, n), View(counts, 256)) \
  OPERATION(histogram_f32_##S, (size_t n, const float* x, float lower, float upper, size_t bins, T* counts),     \
            histogram, View(x, n), lower, upper, View(counts, bins))                                             \
  OPERATION(histogram_f64_##S, (size_t n, const double* x, double lower, double upper, size_t bins, T* counts),  \
            histogram, View(x, n), lower, upper, View(counts, bins))
LKS_FOR_INTEGERS(FOR_COUNTS)

#define FOR_REALS(S, T)                                                                                             \
  REDUCTION(norm, S, (size_t n, const T* x, T* result), View(x, n))                                                 \
  OPERATION(gemv_##S, (int transpose_a, size_t rows, size_t columns, T alpha, const T* a, size_t a_stride,          \
                       const T* x, T beta, T* y),                                                                   \
            gemv, alpha, Factor<T>(matrix(endless(a), rows, columns, a_stride), transpose_a != 0),                  \
            View(x, transpose_a != 0 ? rows : columns), beta, View(y, transpose_a != 0 ? columns : rows))           \
  OPERATION(gemm_##S, (int transpose_a, int transpose_b, size_t m, size_t n, size_t k, T alpha, const T* a,         \
                       size_t a_stride, const T* b, size_t b_stride, T beta, T* c, size_t c_stride),                \
            gemm, alpha, factor(transpose_a != 0, a, m, k, a_stride), factor(transpose_b != 0, b, k, n, b_stride),  \
            beta, matrix(endless(c), m, n, c_stride))                                                               \
  OPERATION(convolve_##S, (size_t n, const T* x, size_t tap_count, const T* taps, T* y),                            \
            convolve, View(x, n), View(taps, tap_count), View(y, n))                                                \
  OPERATION(convolve_2d_##S, (size_t rows, size_t columns, const T* x, size_t x_stride, size_t tap_rows,            \
                              size_t tap_columns, const T* taps, size_t taps_stride, T* y, size_t y_stride),        \
            convolve, matrix(endless(x), rows, columns, x_stride),                                                  \
            matrix(endless(taps), tap_rows, tap_columns, taps_stride), matrix(endless(y), rows, columns, y_stride)) \
  OPERATION(stencil_2d_##S, (size_t rows, size_t columns, const T* x, size_t x_stride, const T weights[5], T* y,    \
                             size_t y_stride),                                                                      \
            stencil, matrix(endless(x), rows, columns, x_stride), read_weights<FivePoint<T>>(weights),              \
            matrix(endless(y), rows, columns, y_stride))                                                            \
  OPERATION(stencil_3d_##S, (size_t planes, size_t rows, size_t columns, const T* x, size_t x_stride,               \
                             const T weights[7], T* y, size_t y_stride),                                            \
            stencil, volume(endless(x), planes, rows, columns, x_stride), read_weights<SevenPoint<T>>(weights),     \
            volume(endless(y), planes, rows, columns, y_stride))
LKS_FOR_REALS(FOR_REALS)

// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace lockstep::c
