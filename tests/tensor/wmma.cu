// <mma.h>: what each lane holds of every kind of fragment, and the products.
#include <mma.h>

#include <type_traits>

#include "operands.hpp"

using namespace nvcuda::wmma;
namespace narrow = experimental::precision;

// The slabs of a warp's results.
enum Result { held_a, held_b, held_c, filled, held_d, stored_d, results };

template <class Fragment>
__device__ void write_elements(const Fragment& fragment, uint32_t* out) {
  auto* elements = reinterpret_cast<typename Fragment::storage_element_type*>(out);
  for (int i = 0; i < Fragment::num_storage_elements; ++i) elements[32 * i + threadIdx.x % 32] = fragment.x[i];
}

// Lines lie 16 bytes further apart than they need to.
__device__ constexpr unsigned stride_of(unsigned line, unsigned bits) { return (line * bits + 255) / 128 * 128 / bits; }

// `variant` asks for saturation, or of single bits for `and`.
template <int m, int n, int k, class T, int bits, class LayoutA, class LayoutB, class C, class D, bool variant>
__global__ void multiply(const uint32_t* in, uint32_t* out) {
  const unsigned warp = threadIdx.x / 32;
  in += 3 * slab * warp;
  out += results * slab * warp;
  fragment<matrix_a, m, n, k, T, LayoutA> a;
  fragment<matrix_b, m, n, k, T, LayoutB> b;
  fragment<accumulator, m, n, k, C> c;
  fragment<accumulator, m, n, k, D> d;
  using Stored = typename decltype(a)::storage_element_type;
  load_matrix_sync(a, reinterpret_cast<const Stored*>(in), stride_of(std::is_same_v<LayoutA, row_major> ? k : m, bits));
  load_matrix_sync(b, reinterpret_cast<const Stored*>(in + slab),
                   stride_of(std::is_same_v<LayoutB, row_major> ? n : k, bits));
  load_matrix_sync(c, reinterpret_cast<const C*>(in + 2 * slab), stride_of(warp % 2 == 0 ? n : m, 8 * sizeof(C)),
                   warp % 2 == 0 ? mem_row_major : mem_col_major);
  if constexpr (bits == 1) {
    bmma_sync(d, a, b, c, variant ? experimental::bmmaBitOpAND : experimental::bmmaBitOpXOR);
  } else if constexpr (variant) {
    mma_sync(d, a, b, c, true);
  } else {
    mma_sync(d, a, b, c);
  }
  store_matrix_sync(reinterpret_cast<D*>(out + stored_d * slab), d, stride_of(warp % 4 < 2 ? n : m, 8 * sizeof(D)),
                    warp % 4 < 2 ? mem_row_major : mem_col_major);
  write_elements(a, out + held_a * slab);
  write_elements(b, out + held_b * slab);
  write_elements(c, out + held_c * slab);
  write_elements(d, out + held_d * slab);
  fill_fragment(a, static_cast<Stored>(static_cast<int>(warp + 13)));
  write_elements(a, out + filled * slab);
}

template <class T>
constexpr Format format_of = std::is_same_v<T, half>     ? f16
                             : std::is_same_v<T, float>  ? f32
                             : std::is_same_v<T, double> ? f64
                                                         : s32;

struct Case {
  const char* name;
  void (*kernel)(const uint32_t*, uint32_t*);
  int m, n, k;
  Format factor, c, d;
  bool a_by_rows, b_by_rows;
  int elements[3];
};

template <int m, int n, int k, class T, const Format& format, class LayoutA, class LayoutB, class C, class D = C,
          bool variant = false>
constexpr Case make_case(const char* name) {
  return {name,
          multiply<m, n, k, T, format.bits, LayoutA, LayoutB, C, D, variant>,
          m,
          n,
          k,
          format,
          format_of<C>,
          format_of<D>,
          std::is_same_v<LayoutA, row_major>,
          std::is_same_v<LayoutB, row_major>,
          {fragment<matrix_a, m, n, k, T, LayoutA>::num_elements, fragment<matrix_b, m, n, k, T, LayoutB>::num_elements,
           fragment<accumulator, m, n, k, C>::num_elements}};
}

void print_case(const Case& each) {
  const DeviceWords in(Operands(each.factor, each.factor, each.c).make()), out(Words(kinds * results * slab));
  each.kernel<<<1, 32 * kinds>>>(in.get(), out.get());
  Words words = out.read();
  for (unsigned warp = 0; warp < kinds; ++warp) unify_nans(&words[(results * warp + held_d) * slab], 2 * slab, each.d);
  char name[100];
  std::snprintf(name, sizeof name, "m%dn%dk%d %s %s %s, of %d, %d and %d elements", each.m, each.n, each.k, each.name,
                each.a_by_rows ? "row" : "col", each.b_by_rows ? "row" : "col", each.elements[0], each.elements[1],
                each.elements[2]);
  print_digest(name, words);
}

#define CASES_OF_SHAPE(m, n)                                                                                         \
  make_case<m, n, 16, half, f16, row_major, col_major, float>("half to float"),                                      \
      make_case<m, n, 16, half, f16, col_major, row_major, half>("half to half"),                                    \
      make_case<m, n, 16, __nv_bfloat16, bf16, row_major, row_major, float>("bfloat16"),                             \
      make_case<m, n, 16, __nv_bfloat16, bf16, col_major, col_major, float>("bfloat16"),                             \
      make_case<m, n, 16, signed char, s8, row_major, col_major, int, int, (m) != (n)>((m) != (n) ? "int8 saturated" \
                                                                                                  : "int8"),         \
      make_case<m, n, 16, unsigned char, u8, col_major, row_major, int, int, (m) == (n)>(                            \
          (m) == (n) ? "uint8 saturated" : "uint8")

const Case cases[] = {
    CASES_OF_SHAPE(16, 16),
    CASES_OF_SHAPE(32, 8),
    CASES_OF_SHAPE(8, 32),
    make_case<16, 16, 16, half, f16, row_major, row_major, half, float>("half and half to float"),
    make_case<16, 16, 16, half, f16, col_major, col_major, float, half>("half and float to half"),
    make_case<16, 16, 8, precision::tf32, tf32, row_major, col_major, float>("tf32"),
    make_case<16, 16, 8, precision::tf32, tf32, col_major, row_major, float>("tf32"),
    make_case<8, 8, 4, double, f64, row_major, col_major, double>("double"),
    make_case<8, 8, 4, double, f64, col_major, row_major, double>("double"),
    make_case<8, 8, 32, narrow::s4, s4, row_major, col_major, int, int, true>("int4 saturated"),
    make_case<8, 8, 32, narrow::u4, u4, row_major, col_major, int>("uint4"),
    make_case<8, 8, 128, narrow::b1, b1, row_major, col_major, int>("bits xor"),
    make_case<8, 8, 128, narrow::b1, b1, row_major, col_major, int, int, true>("bits and"),
};

int main() {
  for (const Case& each : cases) print_case(each);
}
