// Loads, stores, atomic operations and copies, each thread's in 16 bytes of its own.
#include "trial.cuh"

__constant__ Scratch constants = {{0x8091a2b3c4d5e6f7, 0x0123456789abcdef}};

struct Place {
  Scratch* pointer;
  size_t address;  // Within its space.
};

__device__ __forceinline__ Place in_generic(Trial& t) { return {t.global, reinterpret_cast<size_t>(t.global)}; }
__device__ __forceinline__ Place in_global(Trial& t) { return {t.global, __cvta_generic_to_global(t.global)}; }
__device__ __forceinline__ Place in_const(Trial&) { return {&constants, __cvta_generic_to_constant(&constants)}; }
__device__ __forceinline__ Place in_shared(Trial&) {
  __shared__ Scratch scratch[block_threads];
  return {scratch + threadIdx.x, __cvta_generic_to_shared(scratch + threadIdx.x)};
}
// No kernel writes these, as .nc and ldu demand.
__device__ __forceinline__ Place in_inputs(Trial& t) {
  return {nullptr, reinterpret_cast<size_t>(t.inputs) & ~size_t{15}};
}
__device__ __forceinline__ Place in_first_input(Trial& t) {
  return {nullptr, reinterpret_cast<size_t>(t.inputs - threadIdx.x)};
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define in_local(t) Place{&local, __cvta_generic_to_local(&local)}
#define FILLED(space) [[maybe_unused]] Scratch local; const Place place = in_##space(t); *place.pointer = {{INPUT(b64, 0), INPUT(b64, 1)}}
#define POLICY "createpolicy.fractional.L2::evict_last.b64 m, 1.0; "

// %1 is the address, and %2 and %3 are values.
#define AT(text, T, address) asm volatile(SCOPED(text) : "+" LETTER_##T(d) : "l"(address), OPERAND(T, 2), OPERAND(T, 0) : "memory")
#define READ(text, T, space) RESULT(text, T, AT(text, T, in_##space(t).address))
#define LOAD(text, T, space) RESULT(text, T, FILLED(space); AT(text, T, place.address))
#define STORE(text, T, space) \
  RESULT(text, b64, FILLED(space); { TYPE_##T d = 0; AT(text, T, place.address); } d = place.pointer->words[0] * 3 + place.pointer->words[1])
#define BOTH(type, T) LOAD("ld" type " %0, [%1];", T, generic) STORE("st" type " [%1], %2;", T, generic)
#define BOTH_WAYS(load, store, space) LOAD("ld" load ".u32 %0, [%1+4];", b32, space) STORE("st" store ".u32 [%1+8], %2;", b32, space)
#define VECTORS(load, store, space)                                                                                   \
  LOAD("ld" load ".v2.u64 {l, m}, [%1]; sub.u64 %0, l, m;", b64, space) STORE("st" store ".v2.u64 [%1], {%2, %3};", b64, space) \
  LOAD("ld" load ".v4.s8 {x, y, _, w}, [%1+4]; mad.lo.u32 %0, x, y, w;", b32, space) STORE("st" store ".v2.f32 [%1+8], {%2, %3};", f32, space)

SUITE(types) {
  BOTH(".b8", b16) BOTH(".u8", b32) BOTH(".s8", b32) BOTH(".b16", b16) BOTH(".u16", b32) BOTH(".s16", b64) BOTH(".b32", f32)
  BOTH(".u32", b64) BOTH(".s32", b64) BOTH(".b64", b64) BOTH(".u64", b64) BOTH(".s64", b64) BOTH(".f32", f32) BOTH(".f64", f64)
  LOAD(".reg .b128 o; ld.b128 o, [%1]; mov.b128 {l, m}, o; sub.u64 %0, l, m;", b64, generic)
  STORE(".reg .b128 o; mov.b128 o, {%2, %3}; st.b128 [%1], o;", b64, generic)
  LOAD(".reg .v4 .u32 v; ld.v4.u32 v, [%1]; mad.lo.u32 %0, v.x, v.w, v.z;", b32, generic)
  STORE("st.v4.u16 [%1+8], {%2, %3, 7, %2};", b16, generic) STORE("add.u64 l, %1, 12; st.u32 [l+-8], -5;", b32, generic)
  VECTORS("", "", generic) VECTORS(".volatile.shared", ".volatile.shared", shared) VECTORS(".global.cg", ".global.cg", global)
  VECTORS(".relaxed.gpu", ".relaxed.gpu", generic) VECTORS(".acquire.sys", ".release.sys", generic)
}

SUITE(hints) {
  BOTH_WAYS(".weak.global", ".weak.global", global) BOTH_WAYS(".shared", ".shared", shared) BOTH_WAYS(".local", ".local", local)
  BOTH_WAYS(".shared::cta", ".shared::cta", shared) BOTH_WAYS(".volatile", ".volatile", generic) BOTH_WAYS(".ca", ".wb", generic)
  BOTH_WAYS(".cs", ".cs", generic) BOTH_WAYS(".cv", ".wt", generic) BOTH_WAYS(".lu", ".L1::evict_normal", generic)
  BOTH_WAYS(".L1::evict_first", ".L1::evict_first", generic) BOTH_WAYS(".L1::evict_last", ".L1::evict_last", generic)
  BOTH_WAYS(".L1::evict_unchanged.L2::64B", ".L1::evict_unchanged", generic) BOTH_WAYS(".L1::no_allocate.L2::128B", ".L1::no_allocate", generic)
  BOTH_WAYS(".acquire.cta.shared", ".release.cta.shared", shared) BOTH_WAYS(".mmio.relaxed.sys.global", ".mmio.relaxed.sys.global", global)
  READ("ld.const.s16 %0, [%1+6];", b32, const) READ("ld.global.nc.L1::evict_normal.L2::256B.u64 %0, [%1+8];", b64, inputs)
  LOAD(POLICY "ld.global.L2::cache_hint.u32 %0, [%1], m;", b32, global) STORE(POLICY "st.global.L2::cache_hint.u32 [%1], %2, m;", b32, global)
  LOAD("createpolicy.fractional.L2::evict_first.L2::evict_unchanged.b64 m, 0.5; ld.L2::cache_hint.u32 %0, [%1], m;", b32, generic)
  LOAD("createpolicy.range.global.L2::evict_normal.b64 m, [%1], 128, 256; ld.L2::cache_hint.u32 %0, [%1], m;", b32, global)
  LOAD("mov.b64 l, 0x10f0000000000000; createpolicy.cvt.L2.b64 m, l; ld.L2::cache_hint.u32 %0, [%1], m;", b32, global)
  LOAD("prefetch.global.L1 [%1]; prefetch.L2 [%1]; prefetchu.L1 [%1]; ld.u32 %0, [%1];", b32, generic)
  LOAD("prefetch.global.L2::evict_last [%1]; prefetch.global.L2::evict_normal [%1]; ld.u32 %0, [%1];", b32, generic)
  LOAD("prefetch.local.L1 [%1]; ld.local.u32 %0, [%1];", b32, local)
  READ("applypriority.global.L2::evict_normal [%1], 128; ld.u32 %0, [%1+8];", b32, first_input)
  STORE("st.u32 [%1], %2; fence.sc.cta; fence.acq_rel.gpu; fence.sys; fence.acquire.gpu; fence.release.gpu; st.u32 [%1+4], %3;", b32, generic)
  STORE("st.u32 [%1], %2; membar.cta; membar.gl; membar.sys; fence.proxy.alias; membar.proxy.alias; st.u32 [%1+4], %3;", b32, generic)
}

#define UNIFORM(type, T) READ("ldu" type " %0, [%1+8];", T, first_input)
#define SPACE(name, space)                                                                                        \
  RESULT("cvta" name ".u64 l, %1; cvta.to" name ".u64 m, l; ld" name ".u32 %0, [m];", b32, [[maybe_unused]] Scratch local{}; \
         const Place place = in_##space(t); if (place.pointer != &constants) place.pointer->words[0] = INPUT(b64, 0); \
         AT("cvta" name ".u64 l, %1; cvta.to" name ".u64 m, l; ld" name ".u32 %0, [m]; ld.u32 x, [l]; mad.lo.u32 %0, %0, 3, x;", b32, place.address)) \
  IS_IN(name, global) IS_IN(name, shared) IS_IN(name, const) IS_IN(name, local)
#define IS_IN(name, space) \
  RESULT("isspacep" name " of " #space, b32, [[maybe_unused]] Scratch local; AT("isspacep" name " p, %1; selp.u32 %0, 1, 0, p;", b32, in_##space(t).pointer))

SUITE(spaces) {
  UNIFORM(".b8", b16) UNIFORM(".u8", b32) UNIFORM(".s8", b32) UNIFORM(".b16", b16) UNIFORM(".u16", b16) UNIFORM(".s16", b32)
  UNIFORM(".b32", b32) UNIFORM(".global.u32", b32) UNIFORM(".s32", b32) UNIFORM(".b64", b64) UNIFORM(".u64", b64)
  UNIFORM(".s64", b64) UNIFORM(".f32", f32) UNIFORM(".f64", f64)
  READ("ldu.v2.u64 {l, m}, [%1]; sub.u64 %0, l, m;", b64, first_input) READ("ldu.v4.u32 {x, y, z, w}, [%1]; sub.u32 %0, x, z;", b32, first_input)
  READ(".reg .b128 o; ldu.b128 o, [%1]; mov.b128 {l, %0}, o;", b64, first_input)
  SPACE(".global", global) SPACE(".shared", shared) SPACE(".shared::cta", shared) SPACE(".const", const) SPACE(".local", local)
}

// Both the old value and the new one.
#define UPDATE(text, T, space)                                                                            \
  RESULT(text, T, const TYPE_##T first = INPUT(T, 1); memcpy(in_##space(t).pointer, &first, sizeof first); AT(text, T, in_##space(t).address)) \
  RESULT("", T, memcpy(&d, in_##space(t).pointer, sizeof d))
#define ATOMIC(name, T, space) UPDATE("atom" name " %0, [%1], %3;", T, space) UPDATE("red" name " [%1], %3;", T, space)

SUITE(atomics) {
  ATOMIC(".and.b32", b32, generic) ATOMIC(".global.or.b64", b64, global) ATOMIC(".shared.xor.b32", b32, shared)
  ATOMIC(".relaxed.cta.add.u32", b32, generic) ATOMIC(".release.gpu.add.s32", b32, generic) ATOMIC(".sys.add.u64", b64, generic)
  ATOMIC(".min.u32", b32, generic) ATOMIC(".shared::cta.min.s32", b32, shared) ATOMIC(".min.s64", b64, generic)
  ATOMIC(".max.s32", b32, generic) ATOMIC(".max.u64", b64, generic) ATOMIC(".inc.u32", count, generic) ATOMIC(".shared.dec.u32", count, shared)
  UPDATE("atom.acquire.gpu.exch.b32 %0, [%1], %3;", b32, generic) UPDATE("atom.acq_rel.sys.shared.exch.b64 %0, [%1], %3;", b64, shared)
  UPDATE("atom.cas.b16 %0, [%1], %3, %2;", b16, generic) UPDATE("atom.shared.cas.b32 %0, [%1], %3, %2;", b32, shared)
  UPDATE("atom.cas.acquire.gpu.b64 %0, [%1], %3, %2;", b64, generic)
  UPDATE(POLICY "atom.global.add.L2::cache_hint.u32 %0, [%1], %3, m;", b32, global) UPDATE(POLICY "red.global.add.L2::cache_hint.u32 [%1], %3, m;", b32, global)
}

#define FLOATS(text, space) \
  JUDGED(text, f32, any_nan(Kind::f32), *reinterpret_cast<float*>(in_##space(t).pointer) = INPUT(f32, 1); AT(text, f32, in_##space(t).address)) \
  JUDGED("", f32, any_nan(Kind::f32), memcpy(&d, in_##space(t).pointer, sizeof d))

SUITE(real_atomics) {
  FLOATS("atom.global.add.f32 %0, [%1], %3;", global) FLOATS("red.shared.add.f32 [%1], %3;", shared) ATOMIC(".add.f64", f64, generic)
  ATOMIC(".add.noftz.f16", f16, generic) ATOMIC(".shared.add.noftz.f16x2", f16x2, shared)
  ATOMIC(".global.add.noftz.bf16", bf16, global) ATOMIC(".add.noftz.bf16x2", bf16x2, generic)
}

// %0 is in shared memory, %1 in global memory, and %2 is from 0 to 16.
#define COPY(text)                                                                                               \
  RESULT(text, b64, FILLED(shared); *t.global = {{INPUT(b64, 2), ~INPUT(b64, 0)}};                                \
         asm volatile(SCOPED(text) :: "r"(static_cast<unsigned>(place.address)), "l"(t.global), "r"(threadIdx.x % 17) : "memory"); \
         d = place.pointer->words[0] * 3 + place.pointer->words[1])

SUITE(copies) {
  COPY("cp.async.ca.shared.global [%0+4], [%1+8], 4; cp.async.wait_all;")
  COPY("cp.async.ca.shared::cta.global.L2::64B [%0+8], [%1], 8; cp.async.commit_group; cp.async.wait_group 0;")
  COPY("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2; cp.async.wait_all;")
  COPY("and.b32 x, %2, 3; cp.async.ca.shared.global.L2::256B [%0], [%1], 4, x; cp.async.wait_all;")
  COPY("setp.lt.u32 p, %2, 8; cp.async.ca.shared.global [%0], [%1], 16, p; cp.async.wait_all;")
  COPY("setp.lt.u32 p, %2, 8; @p cp.async.cg.shared.global [%0], [%1], 16; cp.async.wait_all;")
  COPY(POLICY "cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2, m; cp.async.wait_all;")
  COPY(POLICY "cp.async.ca.shared.global.L2::cache_hint [%0], [%1], 8, m; cp.async.wait_all;")
}

// A line of 128 bytes has no defined value until it is written again.
SUITE(discards) {
  RESULT("discard.global.L2 [%0], 128;", b64,
         if (threadIdx.x % 8 == 0) asm volatile("discard.global.L2 [%0], 128;" :: "l"(t.global) : "memory");
         __syncthreads(); t.global->words[0] = INPUT(b64, 0); __syncthreads(); d = (t.global - threadIdx.x)->words[0])
}
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

int main(int argc, char** argv) {
  Trials trials(argc, argv);
  trials.run<types>();
  trials.run<hints>();
  trials.run<spaces>();
  trials.run<atomics>();
  trials.run<real_atomics>();
  trials.run<copies>();
  trials.run<discards>();
}
