// How PTX is written and how it meets C++: numbers, scopes, labels, operands, and state that outlives a statement.
#include "trial.cuh"

// clang-format off
#define WORD(text) PIECE(text, b32, b32, b32, b32)

SUITE(text) {
  WORD("add.u32 %0, %1, 0x1F + 017 * 0b101 - (1 << 4) + 9U / 2;") WORD("xor.b32 %0, %1, ~0xff ^ -3;")
  PIECE("add.s64 %0, %1, -9000000000;", b64, b64, b64, b64) PIECE("mov.b32 x, 0f40490FDB; mul.rn.f32 %0, %1, x;", f32, f32, f32, f32)
  PIECE("fma.rn.f32 %0, %1, -1.5e-3, 0.1;", f32, f32, f32, f32) PIECE("fma.rn.f64 %0, %1, 0d3FB999999999999A, 2.5E+1;", f64, f64, f64, f64)
  WORD("/* a; */ add.u32 x, %1, %2; /* { */ mov.u32 %0, x;")
  RESULT("a comment to the end of a line", b32, RUN("mov.u32 %0, %1; // mov.u32 %0, 0;\n\tadd.u32 %0, %0, %2;", b32, b32, b32, b32))
  WORD("mov.u32 x, %1; { .reg .u32 x; mov.u32 x, %2; mul.lo.u32 y, x, 3; } add.u32 %0, x, y;")
  WORD(".reg .u32 %%t<3>, $u_1; mov.u32 %%t0, %1; mov.u32 %%t2, %2; sub.u32 $u_1, %%t0, %%t2; mov.u32 %0, $u_1;")
  WORD(".reg.u32 t; mov .u32 t,%1;add.u32%0,t,t;")
  WORD("mov.u32 %0, 7; setp.lt.s32 p, %1, %2; @p mov.u32 %0, %1; @!p div.u32 %0, %1, 3; @p setp.gt.s32 p, %1, 0; @p neg.s32 %0, %0;")
  WORD("mov.u32 x, %1; mov.u32 %0, 0; TOP: .pragma \"nounroll\"; setp.eq.u32 p, x, 0; @p bra END; shr.u32 x, x, 2; add.u32 %0, %0, 1; bra.uni TOP; END:")
  WORD("mov.u32 %0, %1; { bra SKIP; add.u32 %0, %0, 1; SKIP: } { setp.lt.s32 p, %2, 0; @p bra SKIP; add.u32 %0, %0, 2; SKIP: }")
}
// clang-format on

__constant__ unsigned primes[] = {2, 3, 5, 7};
__device__ unsigned squares[] = {1, 4, 9, 16};

__device__ __forceinline__ unsigned add_first(unsigned a, unsigned b) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}
__device__ __forceinline__ unsigned add_next(unsigned a, unsigned b) {
  asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}
__device__ __forceinline__ unsigned double_first(unsigned a) { return add_first(a, a); }

// As libraries for long numbers write it.
struct Chain {
  bool has_begun = false;

  __device__ __forceinline__ unsigned add(unsigned a, unsigned b) {
    const unsigned sum = has_begun ? add_next(a, b) : add_first(a, b);
    has_begun = true;
    return sum;
  }
};

__device__ __noinline__ unsigned long_sum(unsigned a, unsigned b) {
  Chain chain;
  unsigned digest = 0;
#pragma unroll
  for (unsigned i = 1; i < 5; ++i) digest = digest * 31 + chain.add(a * i, b);
  return digest;
}

__device__ __forceinline__ void open_test(int x) {
  asm volatile("{ .reg .pred chosen; setp.lt.s32 chosen, %0, 0;" ::"r"(x));
}
__device__ __forceinline__ unsigned choose(unsigned a, unsigned b) {
  asm volatile("selp.u32 %0, %0, %1, chosen;" : "+r"(a) : "r"(b));
  return a;
}
__device__ __forceinline__ void close_test() { asm volatile("}"); }

template <int distance>
__device__ unsigned shifted(unsigned x) {
  asm("{ .reg .u32 r%1; shl.b32 r%1, %0, %1; mov.u32 %0, r%1; }" : "+r"(x) : "n"(distance));
  return x;
}

template <bool is_up>
struct Direction {
  static constexpr char mode[] = {'.', 'r', is_up ? 'p' : 'm', 0};
};

template <bool is_up>
__device__ float directed_sum(float a, float b) {
  asm("add%2.f32 %0, %0, %1;" : "+f"(a) : "f"(b), "C"(Direction<is_up>::mode));
  return a;
}

__host__ __device__ unsigned reversed(unsigned x) {
#ifdef __CUDA_ARCH__
  asm("brev.b32 %0, %0;" : "+r"(x));
#endif
  return x;
}

__device__ __noinline__ unsigned depth(unsigned x) {
  asm("shr.u32 %0, %0, 8;" : "+r"(x));
  return x == 0 ? 1 : 2 * depth(x) + x % 2;
}

__device__ __forceinline__ void end_if(bool ends) {
  if (ends) asm volatile("exit;");
}

// clang-format off
SUITE(with_cpp) {
  RESULT("one percent sign", b32, asm("mov.u32 %0, %laneid;" : "=r"(d)))
  RESULT("an early clobber", b32, asm("mov.u32 %0, 1; add.u32 %0, %0, %1;" : "=&r"(d) : "r"(INPUT(b32, 0))))
  RESULT("many outputs", b32, unsigned short low; float half; asm("cvt.u16.u32 %0, %3; cvt.rn.f32.u32 %1, %3; not.b32 %2, %3;"
         : "=h"(low), "=f"(half), "=r"(d) : "r"(INPUT(b32, 0))); d += low + __float_as_uint(half))
  RESULT("128 bits", b64, __uint128_t wide = INPUT(b64, 0); wide *= INPUT(b64, 1);
         asm(SCOPED("mov.b128 {l, m}, %0; mov.b128 %0, {m, l};") : "+q"(wide)); d = static_cast<uint64_t>(wide >> 9))
  RESULT("a pointer", b64, const uint64_t* next; asm("add.u64 %0, %1, %2;" : "=l"(next) : "l"(t.inputs), "n"(8 * value_count)); d = *next)
  RESULT("a constant in a name", b32, d = shifted<3>(INPUT(b32, 0)) + shifted<40>(INPUT(b32, 1)))
  RESULT("a string", b32, d = __float_as_uint(directed_sum<true>(INPUT(f32, 0), 1)) ^ __float_as_uint(directed_sum<false>(INPUT(f32, 0), 1)))
  RESULT("empty", f32, d = INPUT(f32, 0); asm volatile("" : "+f"(d) :: "memory"); asm volatile("// nothing"); asm volatile("" ::: "memory"))
  RESULT("for both sides", b32, d = reversed(INPUT(b32, 0)))
  RESULT("in a lambda", b32, d = [](auto x) { asm("not.b32 %0, %0;" : "+r"(x)); return x; }(INPUT(b32, 0)))
  RESULT("in a recursion", b32, d = depth(INPUT(b32, 0)))
}

SUITE(variables) {
  WORD("ld.const.u32 x, [primes+8]; mov.u64 l, primes; ld.const.u32 y, [l+4]; mad.lo.u32 %0, x, %1, y;")
  WORD("mov.u64 l, squares; and.b32 x, %1, 12; cvt.u64.u32 m, x; add.u64 l, l, m; ld.global.u32 %0, [l];")
  WORD(".local .align 8 .b32 own[2][2]; st.local.v2.u32 [own], {%1, %2}; st.local.v2.u32 [own+8], {%3, 5}; "
       "and.b32 x, %1, 12; cvt.u64.u32 m, x; cvta.local.u64 l, own; add.u64 l, l, m; ld.u32 %0, [l];")
  WORD(".shared .align 4 .b8 tile[512]; mov.u32 x, %%tid.x; mov.u32 y, tile; mad.lo.u32 x, x, 4, y; st.shared.u32 [x], %1; "
       "bar.sync 0; ld.shared.u32 %0, [tile+100];")
}

SUITE(across_statements) {
  RESULT("a carry across functions", b32, d = double_first(INPUT(b32, 0)); d ^= add_next(INPUT(b32, 1), INPUT(b32, 2)); d += add_next(0, 0))
  RESULT("a carry in a loop", b32, d = long_sum(INPUT(b32, 0), INPUT(b32, 1)))
  RESULT("a register across statements", b32, asm volatile(".reg .u32 kept;"); asm volatile("mov.u32 kept, %0;" :: "r"(INPUT(b32, 0)));
         for (unsigned i = 0; i < threadIdx.x % 4; ++i) asm volatile("mad.lo.u32 kept, kept, 3, %0;" :: "r"(i));
         asm volatile("mov.u32 %0, kept;" : "=r"(d)))
  RESULT("a register across functions", b32, open_test(INPUT(b32, 0)); d = choose(INPUT(b32, 1), INPUT(b32, 2)); close_test();
         open_test(INPUT(b32, 1)); d += choose(1, 2); close_test())
  RESULT("a label across statements", b32, asm volatile("{ .reg .u32 n; .reg .pred more; mov.u32 n, %0;" :: "r"(INPUT(b32, 0)));
         asm volatile("HALVE: shr.u32 n, n, 1;"); asm volatile("setp.gt.u32 more, n, 99; @more bra HALVE;"); asm volatile("mov.u32 %0, n; }" : "=r"(d)))
  RESULT("exit; in a function", b32, *t.results = 1; end_if(INPUT(b32, 0) % 3 == 0); d = 2)
}
// clang-format on

int main(int argc, char** argv) {
  Trials trials(argc, argv);
  trials.run<text>();
  trials.run<with_cpp>();
  trials.run<variables>();
  trials.run<across_statements>();
}
