// Floating-point arithmetic and comparisons whose results are exact.
#include "trial.cuh"

// clang-format off
#define SAME(name, T) UNARY(name, T, T)
#define ROUNDED(form, name, rest, T) form(name ".rn" rest, T) form(name ".rz" rest, T) form(name ".rm" rest, T) form(name ".rp" rest, T)
#define SINGLES(form, name) ROUNDED(form, name, ".f32", f32) form(name ".rn.ftz.f32", f32) form(name ".rp.ftz.f32", f32)
#define SATURATED(form, name) SINGLES(form, name) form(name ".rn.sat.f32", f32) form(name ".rm.ftz.sat.f32", f32)
#define DOUBLES(form, name) ROUNDED(form, name, ".f64", f64)
#define F16(form, name) form(name ".f16", f16) form(name ".f16x2", f16x2)
#define BF16(form, name) form(name ".bf16", bf16) form(name ".bf16x2", bf16x2)
#define HALVES(form, name) F16(form, name) BF16(form, name)

SUITE(singles) {
  SATURATED(BINARY, "add") SATURATED(BINARY, "sub") SATURATED(BINARY, "mul") SATURATED(TERNARY, "fma") SATURATED(TERNARY, "mad")
  TERNARY("fma.rn.ftz.sat.f32", f32) BINARY("add.f32", f32) BINARY("sub.ftz.f32", f32)
  // Only so can it be fused with a sum.
  JUDGED("mul.f32 %0, %1, %2;", f32, any_nan(Kind::f32), RUN("mul.f32 %0, %1, %2;", f32, f32, f32, f32))
  PIECE("mul.rn.f32 x, %1, %2; add.rn.f32 %0, x, %3;", f32, f32, f32, f32)
  SINGLES(BINARY, "div") SINGLES(SAME, "rcp") SINGLES(SAME, "sqrt")
}

SUITE(doubles) {
  DOUBLES(BINARY, "add") DOUBLES(BINARY, "sub") DOUBLES(BINARY, "mul") DOUBLES(TERNARY, "fma") TERNARY("mad.rz.f64", f64)
  BINARY("add.f64", f64) BINARY("mul.f64", f64) DOUBLES(BINARY, "div") DOUBLES(SAME, "rcp") SAME("rcp.rn.ftz.f64", f64) DOUBLES(SAME, "sqrt")
}

#define ON_HALVES(form, name) HALVES(form, name) form(name ".ftz.f16", f16) form(name ".sat.f16x2", f16x2)

SUITE(halves) {
  ON_HALVES(BINARY, "add") ON_HALVES(BINARY, "sub.rn") ON_HALVES(BINARY, "mul.rn") BINARY("add.rn.f16", f16)
  ON_HALVES(TERNARY, "fma.rn") HALVES(TERNARY, "fma.rn.relu")
}

#define EVERY(form, name) form(name ".f32", f32) form(name ".f64", f64) HALVES(form, name) form(name ".ftz.f32", f32) form(name ".ftz.f16", f16)
#define EXTREMES(name) EVERY(BINARY, name) BINARY(name ".NaN.f32", f32) BINARY(name ".ftz.NaN.f16x2", f16x2) BINARY(name ".NaN.bf16", bf16) \
  BINARY(name ".xorsign.abs.f32", f32) BINARY(name ".NaN.xorsign.abs.f16x2", f16x2)

SUITE(signs_and_extremes) {
  EVERY(SAME, "abs") EVERY(SAME, "neg") BINARY("copysign.f32", f32) BINARY("copysign.f64", f64) EXTREMES("min") EXTREMES("max")
}

#define SETP(name, T) PIECE("setp" name " p, %1, %2; selp.u32 %0, 1, 0, p;", b32, T, T, T)
#define SETP_PAIR(name, T) PIECE("setp" name " p|q, %1, %2; selp.u32 %0, 2, 0, q; @p add.u32 %0, %0, 1;", b32, T, T, T)
#define SET(name, D, T) PIECE("set" name " %0, %1, %2;", D, T, T, T)
#define TEST(name, T) PIECE("testp" name " p, %1; selp.u32 %0, 1, 0, p;", b32, T, T, T)
#define TESTS(name) TEST(name ".f32", f32) TEST(name ".f64", f64)

SUITE(comparisons) {
  SETP(".eq.f32", f32) SETP(".ne.f32", f32) SETP(".lt.f32", f32) SETP(".le.f32", f32) SETP(".gt.f32", f32) SETP(".ge.f32", f32)
  SETP(".equ.f32", f32) SETP(".neu.f32", f32) SETP(".ltu.f32", f32) SETP(".leu.f32", f32) SETP(".gtu.f32", f32) SETP(".geu.f32", f32)
  SETP(".num.f32", f32) SETP(".nan.f32", f32) SETP(".lt.ftz.f32", f32) SETP_PAIR(".leu.f64", f64) SETP(".gt.ftz.f16", f16)
  SETP(".ne.bf16", bf16) SETP_PAIR(".lt.f16x2", f16x2) SETP_PAIR(".geu.bf16x2", bf16x2)
  PIECE("setp.gt.f32 q, %3, 0.0; setp.lt.xor.f32 p, %1, %2, q; selp.u32 %0, 1, 0, p;", b32, f32, f32, f32)
  SET(".equ.u32.f32", b32, f32) SET(".neu.s32.f64", b32, f64) SET(".ltu.ftz.f32.f32", f32, f32) SET(".leu.f16.f32", f16, f32)
  SET(".gtu.bf16.f16", bf16, f16) SET(".geu.u16.f16", b16, f16) SET(".num.s16.bf16", b16, bf16) SET(".nan.u32.f16", b32, f16)
  SET(".lt.f16x2.f16x2", b32, f16x2) SET(".ge.bf16x2.bf16x2", b32, bf16x2) SET(".gt.ftz.u32.f16x2", b32, f16x2) SET(".le.s32.bf16x2", b32, bf16x2)
  PIECE("slct.u32.f32 %0, %1, %2, %3;", b32, b32, b32, f32) PIECE("slct.ftz.f32.f32 %0, %1, %2, %3;", f32, f32, f32, f32)
  TESTS(".finite") TESTS(".infinite") TESTS(".number") TESTS(".notanumber") TESTS(".normal") TESTS(".subnormal")
}
// clang-format on

int main(int argc, char** argv) {
  Trials trials(argc, argv);
  trials.run<singles>();
  trials.run<doubles>();
  trials.run<halves>();
  trials.run<signs_and_extremes>();
  trials.run<comparisons>();
}
