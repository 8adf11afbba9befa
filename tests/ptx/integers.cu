// Integer arithmetic, logic, comparisons and moves.
#include "trial.cuh"

// clang-format off
#define SIGNED(form, name) form(name ".s16", b16) form(name ".s32", b32) form(name ".s64", b64)
#define INTEGERS(form, name) form(name ".u16", b16) form(name ".u32", b32) form(name ".u64", b64) SIGNED(form, name)
#define WORDS(form, name) form(name ".u32", b32) form(name ".s32", b32)
#define LONGS(form, name) WORDS(form, name) form(name ".u64", b64) form(name ".s64", b64)
#define BITS(form, name) form(name ".b16", b16) form(name ".b32", b32) form(name ".b64", b64)
#define SAME(name, T) UNARY(name, T, T)
#define COUNTED(name, T) UNARY(name, b32, T)
#define WIDE(type, D, T) PIECE("mul.wide" type " %0, %1, %2;", D, T, T, T) PIECE("mad.wide" type " %0, %1, %2, %3;", D, T, T, D)

SUITE(arithmetic) {
  INTEGERS(BINARY, "add") INTEGERS(BINARY, "sub") BINARY("add.sat.s32", b32) BINARY("sub.sat.s32", b32)
  INTEGERS(BINARY, "mul.lo") INTEGERS(BINARY, "mul.hi") INTEGERS(TERNARY, "mad.lo") INTEGERS(TERNARY, "mad.hi")
  WIDE(".u16", b32, b16) WIDE(".s16", b32, b16) WIDE(".u32", b64, b32) WIDE(".s32", b64, b32)
  TERNARY("mad.hi.sat.s32", b32) TERNARY("mad24.hi.sat.s32", b32)
  WORDS(BINARY, "mul24.lo") WORDS(BINARY, "mul24.hi") WORDS(TERNARY, "mad24.lo") WORDS(TERNARY, "mad24.hi")
}

SUITE(more_arithmetic) {
  INTEGERS(BINARY, "div") INTEGERS(BINARY, "rem") SIGNED(SAME, "neg") SIGNED(SAME, "abs")
  INTEGERS(BINARY, "min") INTEGERS(BINARY, "max") INTEGERS(TERNARY, "sad")
  WORDS(TERNARY, "dp4a.u32") WORDS(TERNARY, "dp4a.s32") WORDS(TERNARY, "dp2a.lo.u32") WORDS(TERNARY, "dp2a.hi.s32")
}

// Both the result and the carry that it leaves.
#define CHAIN(first, second, last, T) \
  PIECE(first " %0, %1, %3; " second ";", T, T, T, T) RESULT("", T, RUN(first " %0, %1, %3; " second "; " last " %0, 0, 0;", T, T, T, T))
#define CARRIES(type, T)                                                          \
  CHAIN("add.cc" type, "addc.cc" type " %0, %1, %2", "addc" type, T)              \
  CHAIN("sub.cc" type, "subc.cc" type " %0, %1, %2", "subc" type, T)              \
  CHAIN("add.cc" type, "mad.lo.cc" type " %0, %1, %2, %3", "addc" type, T)        \
  CHAIN("add.cc" type, "madc.hi.cc" type " %0, %1, %2, %3", "addc" type, T)       \
  PIECE("mad.hi.cc" type " %0, %1, %2, %3; madc.lo" type " %0, %0, %2, %1;", T, T, T, T)

SUITE(carries) {
  LONGS(CARRIES, "")
  CHAIN("add.cc.u32", "subc.cc.u32 %0, %1, %2", "addc.u32", b32)
  CHAIN("sub.cc.u32", "addc.cc.u32 %0, %1, %2", "subc.u32", b32)
  PIECE("add.cc.u32 x, %1, %2; setp.lt.s32 p, %3, 0; @p add.cc.u32 x, %1, %3; addc.u32 %0, x, 0;", b32, b32, b32, b32)
}

#define SHIFT(name, T) PIECE(name " %0, %1, %2;", T, T, count, count)
#define FUNNEL(name) PIECE(name ".b32 %0, %1, %2, %3;", b32, b32, b32, count)
#define FIELD(name, T) PIECE("and.b32 x, %2, 255; and.b32 y, %3, 255; " name " %0, %1, x, y;", T, T, count, count)
#define INSERT(name, T) \
  PIECE("and.b32 x, %2, 255; and.b32 y, %3, 255; not" name " %0, %1; bfi" name " %0, %1, %0, x, y;", T, T, count, count)
#define TABLE(table) PIECE("lop3.b32 %0, %1, %2, %3, " table ";", b32, b32, b32, b32)
#define LOGIC(text) PIECE("setp.lt.s32 p, %1, 0; setp.lt.s32 q, %2, 0; " text "; selp.u32 %0, 1, 0, p;", b32, b32, b32, b32)

SUITE(logic) {
  BITS(BINARY, "and") BITS(BINARY, "or") BITS(BINARY, "xor") BITS(SAME, "not") BITS(SAME, "cnot")
  LOGIC("and.pred p, p, q") LOGIC("or.pred p, p, !q") LOGIC("xor.pred p, p, q") LOGIC("not.pred p, q") LOGIC("mov.pred p, q")
  TABLE("0x00") TABLE("0x1a") TABLE("0x80") TABLE("0x96") TABLE("0xca") TABLE("0xff") TABLE("(0xf0 & 0xcc) | 0xaa")
  LOGIC("lop3.and.b32 x|p, %1, %2, %3, 0x80, q") LOGIC("lop3.or.b32 _|p, %1, %2, %3, 0x40, q")
  BITS(SHIFT, "shl") BITS(SHIFT, "shr") INTEGERS(SHIFT, "shr")
  FUNNEL("shf.l.wrap") FUNNEL("shf.l.clamp") FUNNEL("shf.r.wrap") FUNNEL("shf.r.clamp")
}

SUITE(bit_fields) {
  COUNTED("popc.b32", b32) COUNTED("popc.b64", b64) COUNTED("clz.b32", b32) COUNTED("clz.b64", b64)
  SAME("brev.b32", b32) SAME("brev.b64", b64) LONGS(COUNTED, "bfind") LONGS(COUNTED, "bfind.shiftamt")
  PIECE("and.b32 x, %2, 31; rem.s32 y, %3, 9; fns.b32 %0, %1, x, y;", b32, b32, b32, b32)
  LONGS(FIELD, "bfe") INSERT(".b32", b32) INSERT(".b64", b64)
  PIECE("bfe.s32 %0, %1, %2, %3;", b32, b32, b32, b32) PIECE("bfi.b32 %0, %1, 0x5a5a5a5a, %2, %3;", b32, b32, b32, b32)
  WORDS(SHIFT, "szext.clamp") WORDS(SHIFT, "szext.wrap") BINARY("bmsk.clamp.b32", count) BINARY("bmsk.wrap.b32", count)
  TERNARY("prmt.b32", b32) TERNARY("prmt.b32.f4e", b32) TERNARY("prmt.b32.b4e", b32) TERNARY("prmt.b32.rc8", b32)
  TERNARY("prmt.b32.ecl", b32) TERNARY("prmt.b32.ecr", b32) TERNARY("prmt.b32.rc16", b32)
  PIECE("prmt.b32 %0, %1, %2, 0x7a50;", b32, b32, b32, b32)
}

#define SETP(name, T) PIECE("setp" name " p|q, %1, %2; selp.u32 x, 2, 0, q; selp.u32 %0, 1, x, p;", b32, T, T, T)
#define SETP_WITH(name, third) \
  PIECE("setp.lt.s32 q, %3, 0; setp" name " p|q, %1, %2, " third "; selp.u32 %0, 2, 0, q; @p add.u32 %0, %0, 1;", b32, b32, b32, b32)
#define SET(name, D, T) PIECE("set" name " %0, %1, %2;", D, T, T, T)
#define SET_WITH(name) PIECE("setp.lt.s32 p, %3, 0; set" name " %0, %1, %2, !p;", b32, b32, b32, b32)
#define SELECT(type, T) \
  PIECE("setp.lt.s32 p, %3, 0; selp" type " %0, %1, %2, p;", T, T, T, b32) PIECE("slct" type ".s32 %0, %1, %2, %3;", T, T, T, b32)

SUITE(comparisons) {
  BITS(SETP, ".eq") INTEGERS(SETP, ".lt") WORDS(SETP, ".ne") WORDS(SETP, ".le") WORDS(SETP, ".gt") WORDS(SETP, ".ge")
  SETP(".lo.u32", b32) SETP(".ls.u16", b16) SETP(".hi.u64", b64) SETP(".hs.u32", b32)
  SETP_WITH(".lt.and.s32", "q") SETP_WITH(".ge.or.u32", "!q") SETP_WITH(".eq.xor.b32", "q")
  SET(".eq.u32.b16", b32, b16) SET(".ne.s32.b32", b32, b32) SET(".eq.f32.b64", f32, b64) SET(".lt.u32.s16", b32, b16)
  SET(".le.f16.s32", f16, b32) SET(".gt.bf16.s64", bf16, b64) SET(".ge.u32.u16", b32, b16) SET(".lo.u32.u32", b32, b32)
  SET(".ls.u32.u64", b32, b64) SET(".hi.s32.u32", b32, b32) SET(".hs.f32.u32", f32, b32)
  SET_WITH(".lt.and.u32.s32") SET_WITH(".gt.or.s32.u32") SET_WITH(".ne.xor.u32.u32")
  BITS(SELECT, "") INTEGERS(SELECT, "") SELECT(".f32", f32) SELECT(".f64", f64)
}

SUITE(moves) {
  BITS(SAME, "mov") INTEGERS(SAME, "mov") SAME("mov.f32", f32) SAME("mov.f64", f64)
  UNARY("mov.b32", f32, b32) UNARY("mov.b64", b64, f64)
  PIECE("mov.b32 %0, {%1, %2};", b32, b16, b16, b16) PIECE("mov.b64 %0, {%1, %2};", b64, b32, f32, b32)
  PIECE("mov.b64 %0, {%1, %2, %3, %1};", b64, b16, b16, b16) PIECE("mov.b32 {_, %0}, %1;", b16, b32, b32, b32)
  PIECE("mov.b64 {x, y}, %1; sub.u32 %0, x, y;", b32, f64, b32, b32)
  PIECE("mov.b64 {h, _, _, k}, %1; sub.u16 %0, h, k;", b16, b64, b32, b32)
  PIECE(".reg .b8 c<4>; mov.b32 {c0, c1, c2, c3}, %1; mov.b32 %0, {c2, c0, c3, c1};", b32, b32, b32, b32)
  PIECE(".reg .b128 o; mov.b128 o, {%1, %2}; mov.b128 {l, m}, o; sub.u64 %0, l, m;", b64, b64, b64, b64)
  PIECE(".reg .v2 .u32 v; mov.v2.u32 v, {%1, %2}; sub.u32 %0, v.x, v.y;", b32, b32, b32, b32)
  PIECE(".reg .v4 .u32 v; mov.v4.u32 v, {%1, %2, %3, 5}; mov.v4.u32 {x, y, z, w}, v; mad.lo.u32 %0, v.b, w, y;", b32, b32, b32, b32)
}
// clang-format on

int main(int argc, char** argv) {
  Trials trials(argc, argv);
  trials.run<arithmetic>();
  trials.run<more_arithmetic>();
  trials.run<carries>();
  trials.run<logic>();
  trials.run<bit_fields>();
  trials.run<comparisons>();
  trials.run<moves>();
}
