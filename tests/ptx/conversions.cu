// cvt. A type of 8 bits lies in a wider register.
#include "trial.cuh"

// clang-format off
#define CVT(name, D, A) UNARY("cvt" name, D, A)
#define FROM_INTEGERS(name, D) \
  CVT(name ".u8", D, b32) CVT(name ".s8", D, b16) CVT(name ".u16", D, b16) CVT(name ".s16", D, b32) \
  CVT(name ".u32", D, b32) CVT(name ".s32", D, b32) CVT(name ".u64", D, b64) CVT(name ".s64", D, b64)
#define TO_INTEGERS(mode, type, A) \
  CVT(mode ".u16" type, b16, A) CVT(mode ".s16" type, b32, A) CVT(mode ".u32" type, b32, A) CVT(mode ".s32" type, b32, A) \
  CVT(mode ".u64" type, b64, A) CVT(mode ".s64" type, b64, A)
#define TO_BYTES(mode, type, A) CVT(mode ".u8" type, b32, A) CVT(mode ".s8" type, b32, A)
#define DIRECTED(name, D, A) CVT(".rz" name, D, A) CVT(".rm" name, D, A) CVT(".rp" name, D, A)
#define ROUNDED(name, D, A) CVT(".rn" name, D, A) DIRECTED(name, D, A)
#define WHOLE(name, D, A) CVT(".rni" name, D, A) CVT(".rzi" name, D, A) CVT(".rmi" name, D, A) CVT(".rpi" name, D, A)

SUITE(between_integers) {
  FROM_INTEGERS(".s8", b32) FROM_INTEGERS(".u16", b32) FROM_INTEGERS(".s32", b32) FROM_INTEGERS(".u64", b64)
  CVT(".u8.s32", b16, b32) CVT(".s16.s8", b16, b32) CVT(".u32.s16", b64, b16) CVT(".s64.s32", b64, b32) CVT(".s32.u32", b64, b32)
  TO_BYTES(".sat", ".s16", b16) TO_BYTES(".sat", ".u32", b32) TO_BYTES(".sat", ".s64", b64)
  CVT(".sat.u8.s8", b32, b32) CVT(".sat.s8.u8", b32, b32) CVT(".sat.u16.s32", b16, b32) CVT(".sat.s16.s32", b16, b32)
  CVT(".sat.s16.u16", b16, b16) CVT(".sat.u32.s8", b32, b32) CVT(".sat.u32.s32", b32, b32) CVT(".sat.s32.u32", b32, b32)
  CVT(".sat.u32.u64", b32, b64) CVT(".sat.u32.s64", b32, b64) CVT(".sat.s32.s64", b32, b64) CVT(".sat.s32.u64", b32, b64)
  CVT(".sat.u64.s32", b64, b32) CVT(".sat.u64.s64", b64, b64) CVT(".sat.s64.u64", b64, b64)
  BINARY("cvt.pack.sat.u16.s32", b32) BINARY("cvt.pack.sat.s16.s32", b32)
  TERNARY("cvt.pack.sat.u8.s32.b32", b32) TERNARY("cvt.pack.sat.s8.s32.b32", b32) TERNARY("cvt.pack.sat.u4.s32.b32", b32)
  TERNARY("cvt.pack.sat.s4.s32.b32", b32) TERNARY("cvt.pack.sat.u2.s32.b32", b32) TERNARY("cvt.pack.sat.s2.s32.b32", b32)
}

SUITE(to_integers) {
  TO_INTEGERS(".rni", ".f32", f32) TO_INTEGERS(".rzi", ".f64", f64) TO_INTEGERS(".rmi", ".f16", f16)
  CVT(".rpi.u16.bf16", b16, bf16) CVT(".rpi.s16.bf16", b16, bf16) CVT(".rni.u32.bf16", b32, bf16) CVT(".rzi.s32.bf16", b32, bf16)
  CVT(".rmi.u64.bf16", b64, bf16) CVT(".rpi.s64.bf16", b64, bf16)
  TO_BYTES(".rzi.sat", ".f32", f32) TO_BYTES(".rpi", ".f64", f64) TO_BYTES(".rni", ".f16", f16)
  WHOLE(".s32.f32", b32, f32) WHOLE(".u64.f64", b64, f64) CVT(".rpi.ftz.s32.f32", b32, f32) CVT(".rmi.ftz.s64.f32", b64, f32)
}

SUITE(from_integers) {
  FROM_INTEGERS(".rn.f32", f32) FROM_INTEGERS(".rn.f64", f64) FROM_INTEGERS(".rn.f16", f16)
  DIRECTED(".f32.s32", f32, b32) DIRECTED(".f32.u64", f32, b64) DIRECTED(".f64.s64", f64, b64) DIRECTED(".f16.s32", f16, b32)
  CVT(".rp.f32.u32", f32, b32) CVT(".rm.f32.s64", f32, b64) CVT(".rz.f64.u64", f64, b64) CVT(".rz.f16.u64", f16, b64)
  CVT(".rm.f16.s16", f16, b16) CVT(".rn.bf16.u16", bf16, b16) ROUNDED(".bf16.s32", bf16, b32) CVT(".rn.bf16.u64", bf16, b64)
  CVT(".rm.bf16.s64", bf16, b64) CVT(".rn.sat.f32.s32", f32, b32)
}

#define PAIR(name) PIECE("cvt" name ".f32 %0, %1, %2;", b32, f32, f32, f32)

SUITE(between_reals) {
  ROUNDED(".f32.f64", f32, f64) ROUNDED(".f16.f32", f16, f32) ROUNDED(".f16.f64", f16, f64) ROUNDED(".bf16.f32", bf16, f32)
  CVT(".rn.bf16.f64", bf16, f64) CVT(".rp.bf16.f64", bf16, f64) CVT(".rn.bf16.f16", bf16, f16) CVT(".rz.f16.bf16", f16, bf16)
  CVT(".f64.f32", f64, f32) CVT(".f32.f16", f32, f16) CVT(".f64.f16", f64, f16) CVT(".f32.bf16", f32, bf16) CVT(".f64.bf16", f64, bf16)
  CVT(".ftz.f64.f32", f64, f32) CVT(".rn.ftz.f32.f64", f32, f64) CVT(".rp.ftz.f16.f32", f16, f32) CVT(".rm.ftz.bf16.f32", bf16, f32) CVT(".ftz.f32.f32", f32, f32)
  CVT(".f32.f32", f32, f32) CVT(".sat.f32.f32", f32, f32) CVT(".sat.f64.f64", f64, f64) CVT(".rn.sat.f16.f32", f16, f32) CVT(".rz.sat.f32.f64", f32, f64)
  CVT(".rn.relu.f16.f32", f16, f32) CVT(".rz.relu.bf16.f32", bf16, f32)
  CVT(".rn.satfinite.f16.f32", f16, f32) CVT(".rn.relu.satfinite.bf16.f32", bf16, f32) PAIR(".rn.satfinite.f16x2")
  WHOLE(".f32.f32", f32, f32) WHOLE(".f64.f64", f64, f64) WHOLE(".f16.f16", f16, f16) CVT(".rni.bf16.bf16", bf16, bf16)
  CVT(".rpi.ftz.f32.f32", f32, f32) CVT(".rni.sat.f32.f32", f32, f32)
  PAIR(".rn.f16x2") PAIR(".rz.relu.f16x2") PAIR(".rn.relu.bf16x2") PAIR(".rz.bf16x2")
  CVT(".rna.tf32.f32", b32, f32) CVT(".rna.satfinite.tf32.f32", b32, f32)
}
// clang-format on

int main(int argc, char** argv) {
  Trials trials(argc, argv);
  trials.run<between_integers>();
  trials.run<to_integers>();
  trials.run<from_integers>();
  trials.run<between_reals>();
}
