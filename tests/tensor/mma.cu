// Every shape and type of mma.sync.
#include <type_traits>

#include "operands.hpp"

// The instruction; the formats of A, B, C and D; the numbers of their registers.
#define FORMS(X)                                                              \
  X("m8n8k4.row.col.f32.f16.f16.f32", f16, f16, f32, f32, 2, 2, 8, 8)         \
  X("m8n8k4.col.row.f32.f16.f16.f16", f16, f16, f16, f32, 2, 2, 4, 8)         \
  X("m8n8k4.row.row.f16.f16.f16.f16", f16, f16, f16, f16, 2, 2, 4, 4)         \
  X("m8n8k4.col.col.f32.f16.f16.f32", f16, f16, f32, f32, 2, 2, 8, 8)         \
  X("m16n8k8.row.col.f32.f16.f16.f32", f16, f16, f32, f32, 2, 1, 4, 4)        \
  X("m16n8k8.row.col.f16.f16.f16.f16", f16, f16, f16, f16, 2, 1, 2, 2)        \
  X("m16n8k8.row.col.f32.bf16.bf16.f32", bf16, bf16, f32, f32, 2, 1, 4, 4)    \
  X("m16n8k16.row.col.f32.f16.f16.f32", f16, f16, f32, f32, 4, 2, 4, 4)       \
  X("m16n8k16.row.col.f16.f16.f16.f16", f16, f16, f16, f16, 4, 2, 2, 2)       \
  X("m16n8k16.row.col.f32.bf16.bf16.f32", bf16, bf16, f32, f32, 4, 2, 4, 4)   \
  X("m16n8k4.row.col.f32.tf32.tf32.f32", tf32, tf32, f32, f32, 2, 1, 4, 4)    \
  X("m16n8k8.row.col.f32.tf32.tf32.f32", tf32, tf32, f32, f32, 4, 2, 4, 4)    \
  X("m8n8k4.row.col.f64.f64.f64.f64", f64, f64, f64, f64, 1, 1, 2, 2)         \
  X("m8n8k16.row.col.satfinite.s32.s8.s8.s32", s8, s8, s32, s32, 1, 1, 2, 2)  \
  X("m8n8k16.row.col.s32.u8.u8.s32", u8, u8, s32, s32, 1, 1, 2, 2)            \
  X("m16n8k16.row.col.satfinite.s32.u8.u8.s32", u8, u8, s32, s32, 2, 1, 4, 4) \
  X("m16n8k16.row.col.s32.s8.u8.s32", s8, u8, s32, s32, 2, 1, 4, 4)           \
  X("m16n8k32.row.col.satfinite.s32.s8.u8.s32", s8, u8, s32, s32, 4, 2, 4, 4) \
  X("m16n8k32.row.col.s32.u8.s8.s32", u8, s8, s32, s32, 4, 2, 4, 4)           \
  X("m8n8k32.row.col.satfinite.s32.s4.s4.s32", s4, s4, s32, s32, 1, 1, 2, 2)  \
  X("m8n8k32.row.col.s32.u4.u4.s32", u4, u4, s32, s32, 1, 1, 2, 2)            \
  X("m16n8k32.row.col.satfinite.s32.u4.u4.s32", u4, u4, s32, s32, 2, 1, 4, 4) \
  X("m16n8k32.row.col.s32.s4.u4.s32", s4, u4, s32, s32, 2, 1, 4, 4)           \
  X("m16n8k64.row.col.satfinite.s32.s4.u4.s32", s4, u4, s32, s32, 4, 2, 4, 4) \
  X("m16n8k64.row.col.s32.u4.s4.s32", u4, s4, s32, s32, 4, 2, 4, 4)           \
  X("m8n8k128.row.col.s32.b1.b1.s32.xor.popc", b1, b1, s32, s32, 1, 1, 2, 2)  \
  X("m8n8k128.row.col.s32.b1.b1.s32.and.popc", b1, b1, s32, s32, 1, 1, 2, 2)  \
  X("m16n8k128.row.col.s32.b1.b1.s32.xor.popc", b1, b1, s32, s32, 2, 1, 4, 4) \
  X("m16n8k128.row.col.s32.b1.b1.s32.and.popc", b1, b1, s32, s32, 2, 1, 4, 4) \
  X("m16n8k256.row.col.s32.b1.b1.s32.xor.popc", b1, b1, s32, s32, 4, 2, 4, 4) \
  X("m16n8k256.row.col.s32.b1.b1.s32.and.popc", b1, b1, s32, s32, 4, 2, 4, 4) \
  X("m16n8k4.row.col.f64.f64.f64.f64", f64, f64, f64, f64, 2, 1, 4, 4)        \
  X("m16n8k8.row.col.f64.f64.f64.f64", f64, f64, f64, f64, 4, 2, 4, 4)        \
  X("m16n8k16.row.col.f64.f64.f64.f64", f64, f64, f64, f64, 8, 4, 4, 4)       \
  X("m16n8k32.row.col.f32.e4m3.e4m3.f32", e4m3, e4m3, f32, f32, 4, 2, 4, 4)   \
  X("m16n8k32.row.col.f32.e5m2.e4m3.f32", e5m2, e4m3, f32, f32, 4, 2, 4, 4)   \
  X("m16n8k16.row.col.f32.e4m3.e5m2.f32", e4m3, e5m2, f32, f32, 2, 1, 4, 4)   \
  X("m16n8k32.row.col.f16.e5m2.e5m2.f16", e5m2, e5m2, f16, f16, 4, 2, 2, 2)   \
  X("m16n8k16.row.col.f16.e4m3.e4m3.f16", e4m3, e4m3, f16, f16, 2, 1, 2, 2)

// Each statement has the same operands, and names those that it needs.
#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define D8 "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define A1 "{%8}"
#define A2 "{%8, %9}"
#define A4 "{%8, %9, %10, %11}"
#define A8 "{%8, %9, %10, %11, %12, %13, %14, %15}"
#define B1 "{%16}"
#define B2 "{%16, %17}"
#define B4 "{%16, %17, %18, %19}"
#define C2 "{%20, %21}"
#define C4 "{%20, %21, %22, %23}"
#define C8 "{%20, %21, %22, %23, %24, %25, %26, %27}"
#define FOUR(letter, x, first) \
  letter((x)[first]), letter((x)[(first) + 1]), letter((x)[(first) + 2]), letter((x)[(first) + 3])
#define EIGHT(letter, x) FOUR(letter, x, 0), FOUR(letter, x, 4)

#define LETTER_f64 "d"
#define LETTER_f32 "f"
#define LETTER_tf32 "r"
#define LETTER_f16 "r"
#define LETTER_bf16 "r"
#define LETTER_e4m3 "r"
#define LETTER_e5m2 "r"
#define LETTER_s32 "r"
#define LETTER_s8 "r"
#define LETTER_u8 "r"
#define LETTER_s4 "r"
#define LETTER_u4 "r"
#define LETTER_b1 "r"

template <const Format& format>
using Register = std::conditional_t<format.bits == 64, double, std::conditional_t<&format == &f32, float, uint32_t>>;

template <class T>
__device__ void read(T (&registers)[8], int count, const uint32_t* in) {
  for (int i = 0; i < count; ++i) registers[i] = reinterpret_cast<const T*>(in)[32 * i + threadIdx.x % 32];
}

// One kernel, since that compiles sooner than forty.
__global__ void multiply(int form, const uint32_t* in, uint32_t* out) {
  in += 3 * slab * (threadIdx.x / 32);
  out += slab * (threadIdx.x / 32);
#define RUN(text, A_, B_, C_, D_, as, bs, cs, ds)                                                          \
  if (form-- == 0) {                                                                                       \
    Register<A_> a[8] = {}, b[8] = {};                                                                     \
    Register<C_> c[8] = {};                                                                                \
    Register<D_> d[8] = {};                                                                                \
    read(a, as, in), read(b, bs, in + slab), read(c, cs, in + 2 * slab);                                   \
    asm("mma.sync.aligned." text " " D##ds ", " A##as ", " B##bs ", " C##cs ";"                            \
        : EIGHT("+" LETTER_##D_, d)                                                                        \
        : EIGHT(LETTER_##A_, a), FOUR(LETTER_##B_, b, 0), EIGHT(LETTER_##C_, c));                          \
    for (int i = 0; i < (ds); ++i) reinterpret_cast<Register<D_>*>(out)[32 * i + threadIdx.x % 32] = d[i]; \
  }
  FORMS(RUN)
}

__noinline__ void print_case(int form, const char* name, Format a, Format b, Format c, Format d) {
  const DeviceWords in(Operands(a, b, c).make()), out(Words(kinds * slab));
  multiply<<<1, 32 * kinds>>>(form, in.get(), out.get());
  Words words = out.read();
  unify_nans(words.data(), words.size(), d);
  print_digest(name, words);
}

int main() {
  int form = 0;
#define PRINT(text, a, b, c, d, ...) print_case(form++, "mma.sync.aligned." text, a, b, c, d);
  FORMS(PRINT)
}
