// What <mma.h> rests on: the fragments that exist, and the calls that the compiler makes a warp's work of.
#pragma once

#include <cuda_bf16.h>
#include <stddef.h>

#include <type_traits>

#include "builtins.hpp"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;

namespace precision {
struct tf32;
}  // namespace precision

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
}  // namespace experimental

}  // namespace wmma
}  // namespace nvcuda

namespace lockstep {
namespace detail {
namespace tiles {

// See compiler/tile_calls.hpp.
__device__ void load(void* registers, const void* tile, size_t stride, const char* type, int operand, int m, int n,
                     int k, int is_row_major) noexcept LOCKSTEP_NAMED(load_tile);
__device__ void store(const void* registers, void* tile, size_t stride, const char* type, int operand, int m, int n,
                      int k, int is_row_major) noexcept LOCKSTEP_NAMED(store_tile);
__device__ void multiply(void* d, const void* a, const void* b, const void* c, const char* d_type, const char* a_type,
                         const char* b_type, const char* c_type, int m, int n, int k, const char* variant) noexcept
    LOCKSTEP_NAMED(multiply_tiles);

// `depth` is the k of the products that have it as a factor, and `Sum` the type of their accumulators.
template <class T>
struct Element;

// NOLINTBEGIN(bugprone-macro-parentheses): three of the arguments are types.
#define LOCKSTEP_ELEMENT(T, name_in_ptx, Stored_, bits_, depth_, Sum_) \
  template <>                                                          \
  struct Element<T> {                                                  \
    using Stored = Stored_;                                            \
    using Sum = Sum_;                                                  \
    static constexpr const char* name = name_in_ptx;                   \
    static constexpr int bits = bits_, depth = depth_;                 \
  };
// NOLINTEND(bugprone-macro-parentheses)
LOCKSTEP_ELEMENT(__half, "f16", __half, 16, 16, float)
LOCKSTEP_ELEMENT(__nv_bfloat16, "bf16", __nv_bfloat16, 16, 16, float)
LOCKSTEP_ELEMENT(nvcuda::wmma::precision::tf32, "tf32", float, 32, 8, float)
LOCKSTEP_ELEMENT(double, "f64", double, 64, 4, double)
LOCKSTEP_ELEMENT(signed char, "s8", signed char, 8, 16, int)
LOCKSTEP_ELEMENT(unsigned char, "u8", unsigned char, 8, 16, int)
LOCKSTEP_ELEMENT(nvcuda::wmma::experimental::precision::s4, "s4", int, 4, 32, int)
LOCKSTEP_ELEMENT(nvcuda::wmma::experimental::precision::u4, "u4", unsigned, 4, 32, int)
LOCKSTEP_ELEMENT(nvcuda::wmma::experimental::precision::b1, "b1", unsigned, 1, 128, int)
LOCKSTEP_ELEMENT(float, "f32", float, 32, 0, void)
LOCKSTEP_ELEMENT(int, "s32", int, 32, 0, void)
#undef LOCKSTEP_ELEMENT

template <class T, class... Choices>
struct IsOneOf : std::false_type {};
template <class T, class First, class... Others>
struct IsOneOf<T, First, Others...>
    : std::integral_constant<bool, std::is_same<T, First>::value || IsOneOf<T, Others...>::value> {};

template <class Sum, class Factor>
constexpr bool accumulates() {
  return std::is_same<Sum, typename Element<Factor>::Sum>::value ||
         (std::is_same<Sum, __half>::value && std::is_same<Factor, __half>::value);
}

// The value in each of the elements that are stored together.
template <int bits, class Stored>
__device__ inline typename std::enable_if<(bits < 8), Stored>::type repeated(Stored value) {
  constexpr unsigned all = (1u << bits) - 1;
  return static_cast<Stored>((value & all) * (~0u / all));
}
template <int bits, class Stored>
__device__ inline typename std::enable_if<(bits >= 8), Stored>::type repeated(Stored value) {
  return value;
}

constexpr bool is_shape(int m, int n, int k) {
  return k == 16  ? m * n == 256 && (m == 8 || m == 16 || m == 32)
         : k == 8 ? m == 16 && n == 16
                  : m == 8 && n == 8 && (k == 4 || k == 32 || k == 128);
}

template <class Use, int m, int n, int k, class T, class Layout>
struct Fragment {
  static constexpr int operand = std::is_same<Use, nvcuda::wmma::matrix_a>::value   ? 'a'
                                 : std::is_same<Use, nvcuda::wmma::matrix_b>::value ? 'b'
                                                                                    : 'c';
  static constexpr bool is_row_major = std::is_same<Layout, nvcuda::wmma::row_major>::value;
  static constexpr int bits = Element<T>::bits;
  static constexpr int own_elements = (operand == 'a' ? m * k : operand == 'b' ? k * n : m * n) / 32;
  // A factor of halves has 16 elements whatever its shape, and those beyond its own repeat them.
  static constexpr int elements = operand != 'c' && std::is_same<T, __half>::value ? 16 : own_elements;
  static constexpr int stored_elements = bits < 8 ? 1 : elements;
  using InMemory = typename std::conditional<(bits < 8), void, typename Element<T>::Stored>::type;

  static_assert(is_shape(m, n, k), "WMMA has no such shape");
  static_assert(operand == 'c' || Element<T>::depth == k, "WMMA has no factor of this type and shape");
  static_assert(operand != 'c' || (k == 16  ? IsOneOf<T, __half, float, int>::value
                                   : k == 8 ? IsOneOf<T, float>::value
                                   : k == 4 ? IsOneOf<T, double>::value
                                            : IsOneOf<T, int>::value),
                "WMMA has no accumulator of this type and shape");
  static_assert(operand == 'c' ? IsOneOf<Layout, void>::value
                               : IsOneOf<Layout, nvcuda::wmma::row_major, nvcuda::wmma::col_major>::value,
                "a factor is row_major or col_major, and an accumulator has no layout");
  static_assert(bits >= 8 || is_row_major == (operand == 'a'),
                "with fewer than 8 bits an element, matrix_a must be row_major and matrix_b col_major");

  __device__ static size_t bytes_in(unsigned stride) { return size_t{stride} * bits / 8; }
};

}  // namespace tiles
}  // namespace detail
}  // namespace lockstep
