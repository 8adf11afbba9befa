// The video instructions.
#include "trial.cuh"

// clang-format off
#define VIDEO(text) PIECE(text ";", b32, b32, b32, b32)
#define SCALAR(name)                                                                                          \
  VIDEO(name ".u32.u32.u32 %0, %1, %2") VIDEO(name ".s32.s32.u32.sat %0, %1, %2")                             \
  VIDEO(name ".u32.s32.s32.sat %0, %1, %2") VIDEO(name ".s32.u32.s32.add %0, %1.b1, %2.h1, %3")               \
  VIDEO(name ".s32.s32.s32.sat.min %0, %1.h0, %2.b3, %3") VIDEO(name ".u32.u32.u32.max %0, %1.b2, %2.h0, %3") \
  VIDEO(name ".s32.s32.s32.min %0, %1, %2, %3") VIDEO(name ".u32.u32.u32.sat.max %0, %1, %2, %3")             \
  VIDEO(name ".s32.s32.s32.sat %0.b0, %1.b0, %2.b1, %3") VIDEO(name ".u32.s32.u32.sat %0.h0, %1.h1, %2.h0, %3") \
  VIDEO(name ".u32.u32.u32 %0.b2, %1, %2, %3") VIDEO(name ".s32.s32.u32 %0.h1, %1, %2.b0, %3")
#define SHIFTED(text) PIECE(text ";", b32, b32, count, b32)
#define SHIFTS(name)                                                                                           \
  SHIFTED(name ".u32.u32.u32.clamp %0, %1, %2") SHIFTED(name ".u32.u32.u32.clamp.add %0, %1, %2, %3")          \
  SHIFTED(name ".s32.s32.u32.wrap %0, %1, %2") SHIFTED(name ".s32.s32.u32.clamp %0, %1.h1, %2.b0")             \
  SHIFTED(name ".s32.s32.u32.sat.wrap %0, %1.b1, %2") SHIFTED(name ".u32.u32.u32.sat.clamp %0, %1, %2")        \
  SHIFTED(name ".s32.u32.u32.sat.wrap.min %0, %1.h0, %2, %3") SHIFTED(name ".u32.u32.u32.wrap.max %0, %1, %2, %3") \
  SHIFTED(name ".u32.s32.u32.wrap %0.b1, %1, %2, %3")

SUITE(scalar) { SCALAR("vadd") SCALAR("vsub") SCALAR("vabsdiff") SCALAR("vmin") SCALAR("vmax") }

SUITE(more_scalar) {
  SHIFTS("vshl") SHIFTS("vshr")
  VIDEO("vset.u32.s32.lt %0, %1, %2") VIDEO("vset.s32.s32.le.add %0, %1.b1, %2.h1, %3")
  VIDEO("vset.u32.u32.gt.min %0, %1, %2, %3") VIDEO("vset.s32.u32.ge.max %0, %1, %2, %3")
  VIDEO("vset.u32.u32.eq %0.b1, %1.b0, %2.b0, %3") VIDEO("vset.s32.u32.ne %0, %1, %2")
  VIDEO("vmad.u32.u32.u32 %0, %1, %2, %3") SHIFTED("vshl.s32.u32.u32.sat.clamp %0.b1, %1.b0, %2, %3")
  VIDEO("vmad.s32.s32.u32 %0, -%1.b1, %2.h1, %3")
  VIDEO("vmad.s32.s32.s32 %0, %1.h0, %2.h1, -%3") VIDEO("vmad.u32.u32.u32.po.shr7 %0, %1.h0, %2.b2, %3")
  VIDEO("vmad.s32.s32.s32.shr15 %0, %1.h0, %2.h0, %3") VIDEO("vmad.s32.s32.s32.sat %0, %1.h1, %2.h0, %3")
  VIDEO("vmad.u32.u32.u32.sat %0, %1.h0, %2.h1, %3") VIDEO("vmad.s32.s32.s32.sat.shr15 %0, %1, %2, %3")
  VIDEO("vmad.u32.u32.u32.sat.shr7 %0, %1, %2, %3") VIDEO("vmad.s32.u32.u32.sat %0, %1.h0, %2.b0, -%3")
}

#define PACKED(name, all, some, first, second)                                                                     \
  VIDEO(name ".u32.u32.u32 %0, %1, %2, %3") VIDEO(name ".s32.s32.s32.sat %0, %1, %2, %3")                          \
  VIDEO(name ".u32.s32.u32.sat %0" some ", %1" first ", %2" second ", %3") VIDEO(name ".s32.u32.s32.add %0" all ", %1, %2, %3") \
  VIDEO(name ".u32.u32.u32.add %0" some ", %1" second ", %2, %3")
#define PAIRS(name) PACKED(name "2", ".h10", ".h1", ".h02", ".h13")
#define QUADS(name) PACKED(name "4", ".b3210", ".b20", ".b0527", ".b6143")
#define SETS(name, some, first)                                                                         \
  VIDEO(name ".u32.u32.eq %0, %1, %2, %3") VIDEO(name ".s32.u32.ne %0, %1, %2, %3")                     \
  VIDEO(name ".s32.s32.lt %0" some ", %1" first ", %2, %3") VIDEO(name ".u32.s32.le.add %0, %1, %2, %3") \
  VIDEO(name ".u32.u32.gt.add %0" some ", %1, %2, %3") VIDEO(name ".s32.s32.ge %0, %1, %2, %3")

SUITE(pairs) { PAIRS("vadd") PAIRS("vsub") PAIRS("vavrg") PAIRS("vabsdiff") PAIRS("vmin") PAIRS("vmax") SETS("vset2", ".h0", ".h21") }
SUITE(quads) { QUADS("vadd") QUADS("vsub") QUADS("vavrg") QUADS("vabsdiff") QUADS("vmin") QUADS("vmax") SETS("vset4", ".b31", ".b4321") }
// clang-format on

int main(int argc, char** argv) {
  Trials trials(argc, argv);
  trials.run<scalar>();
  trials.run<more_scalar>();
  trials.run<pairs>();
  trials.run<quads>();
}
