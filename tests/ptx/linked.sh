#!/usr/bin/env bash
# Usage: linked.sh LOCKSTEP_CC MODULE
# PTX and C++ call each other, and share variables, once they are linked into one module.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"

cat >source.cu <<'END'
struct Large { int items[6]; };
struct Small { float x, y; };
extern "C" {
extern __device__ int offset;
__device__ float halve(float x, signed char negative);
__device__ Large scale(Large large, double factor, int* out) {
  *out = __float_as_int(halve(3, -2)) + offset;
  large.items[5] *= factor;
  return large;
}
__device__ float length(Small small) { return small.x + small.y; }
}
END
cat >main.ptx <<'END'
.version 8.0
.target sm_80
.address_size 64
.visible .global .u32 offset = 1;
.extern .func (.param .align 4 .b8 result[24]) scale(.param .align 4 .b8 large[24], .param .b64 factor, .param .b64 out);
.extern .func (.param .b32 result) length(.param .align 4 .b8 small[8]);
.visible .func (.param .b32 result) halve(.param .b32 x, .param .b32 negative) {
  .reg .b32 a, b;
  ld.param.b32 a, [x];
  ld.param.b32 b, [negative];
  cvt.rn.f32.s32 b, b;
  div.rn.f32 a, a, b;
  st.param.b32 [result], a;
}
.visible .entry kernel(.param .u64 out) {
  .reg .b32 r;
  .reg .b64 o;
  .param .align 4 .b8 large[24], result[24], small[8];
  ld.param.u64 o, [out];
  st.param.b32 [large+20], 8;
  call (result), scale, (large, 0d4004000000000000, o);
  ld.param.b32 r, [result+20];
  st.u32 [o+4], r;
  // call (r), length, (small);
}
END
succeeds "$1" -dc source.cu
succeeds "$1" -dlink -cubin source.o main.ptx -o linked.cubin
succeeds "$2" linked.cubin kernel
says "kernel: bfc00001 14 0 0 0"

# The host's convention puts a small structure in registers.
sed -i 's|// call|call|' main.ptx
succeeds "$1" -dlink -cubin source.o main.ptx -o linked.cubin
fails "$2" linked.cubin kernel
says cudaErrorInvalid
