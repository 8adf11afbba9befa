#!/usr/bin/env bash
# Usage: errors.sh LOCKSTEP_CC
# PTX that cannot be read is an error with its line, and only where a kernel reaches it.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"
compiler=$1

# Each statement gets a line of one kernel, so one compilation reports them all.
messages=()
echo '__global__ void kernel(unsigned* p, unsigned x, float f, float2 pair) {' >wrong.cu
# wrong MESSAGE STATEMENT
wrong() {
  messages+=("$1")
  echo "$2" >>wrong.cu
}
wrong "the PTX instruction 'wgmma.fence.sync.aligned' is not offered" 'asm volatile("wgmma.fence.sync.aligned;");'
wrong "the PTX instruction 'add.u24' is not offered" 'asm("add.u24 %0, %0, 1;" : "+r"(x));'
wrong "the PTX instruction 'add.u32' takes the operands d a b" 'asm("add.u32 %0, %0;" : "+r"(x));'
wrong "the PTX instruction 'ld.u32' takes the operands d [a]" 'asm("ld.u32 %0, %1;" : "=r"(x) : "l"(p));'
wrong "in the PTX instruction 'mov.u32', '%clusterid.x' is no operand" 'asm("mov.u32 %0, %%clusterid.x;" : "=r"(x));'
wrong "in the PTX instruction 'mov.u32', '%3' is no operand" 'asm("mov.u32 %0, %3;" : "=r"(x));'
wrong "in the PTX instruction 'mov.u32', 't' is no operand" 'asm("{ .reg .u32 t; } mov.u32 t, 1;");'
wrong "in the PTX instruction 'mov.u32', 'r4' is no operand" 'asm("{ .reg .u32 r<4>; mov.u32 r4, 1; }");'
wrong "in the PTX instruction 'mov.u32', its result must go to one register" 'asm("mov.u32 5, 1;");'
wrong "in the PTX instruction 'bra', there is no label 'OUT'" 'asm("{ OUT: } bra OUT;");'
wrong "the PTX label 'TWICE' is defined twice" 'asm("{ TWICE: TWICE: }");'
wrong "in the PTX instruction 'ld.v4.u32', operand 1 has 2 elements" 'asm("ld.v4.u32 {%0, _}, [%1];" : "=r"(x) : "l"(p));'
wrong "in the PTX instruction 'bar.sync', a block's barriers have the numbers 0 to 15" 'asm("bar.sync 16;");'
wrong "in the PTX instruction 'vadd.u32.u32.u32', '.b7' selects no part" 'asm("vadd.u32.u32.u32 %0, %0.b7, %0;" : "+r"(x));'
wrong "the PTX directive '.tex' is not offered" 'asm(".tex .u32 t;");'
wrong "the PTX is malformed: expected ';', and found the end" 'asm("mov.u32 %0, 1" : "=r"(x));'
wrong "the PTX is malformed: expected an operand, and found '0f12'" 'asm("mov.f32 %0, 0f12;" : "=f"(f));'
wrong "the PTX is malformed: expected ']'" 'asm("ld.u32 %0, [%1;" : "=r"(x) : "l"(p));'
wrong "a PTX instruction has more than 500 terms" "asm(\"mov.u32 %0, $(printf '(%.0s' {1..9000})\" : \"=r\"(x));"
wrong "PTX has no constraint 'm'" 'asm("ld.u32 %0, %1;" : "=r"(x) : "m"(*p));'
wrong "each operand of PTX must be a number or a pointer" 'asm("mov.b64 %0, 1;" : "=l"(pair));'
echo '*p = x + f; }' >>wrong.cu
for engine in simd fibers; do
  fails "$compiler" --engine=$engine -c wrong.cu
  for i in "${!messages[@]}"; do says "wrong.cu:$((i + 2)): error: ${messages[i]}"; done
  (($(wc -l <<<"$output") == ${#messages[@]})) || fail "it says more than that"
  [[ ! -e wrong.o ]] || fail "it left an object"
done

# Every beginning of a valid text, and that text with each letter missing, is an error or not, but never a crash.
text='{ .shared .align 4 .b8 s[8]; .reg .pred p; .reg .v2 .b32 v<2>; L: @!p ld.v2.u32 v1, [s+-4]; shfl.sync.up.b32 %0|p, v1.x, 0x1, 0, -1; mov.b64 {%0, _}, 0d3FF0000000000000; vadd4.u32.u32.u32 %0.b10, %0.b7654, %0, %0; /**/ @p bra L; }'
{
  for ((i = 0; i < ${#text}; ++i)); do
    echo "__device__ void f$i(unsigned x, int* p) {"
    for piece in "${text:0:i}" "${text:0:i}${text:i+1}"; do echo "asm(\"$piece\" : \"+r\"(x) : \"l\"(p));"; done
    echo '}'
  done
} >broken.cu
fails "$compiler" --engine=fibers -dc broken.cu
! grep -v '^broken.cu:[0-9]*: error: ' <<<"$output" || fail "it says something else"

cat >unreached.cu <<'END'
#include <cstdio>
__device__ void unused() { asm("nonsense;"); }
__device__ __forceinline__ int newer(bool is_new, int x) {
  if (is_new) asm("elect.sync _|p, -1;");
  return x + 1;
}
// The distance is a constant only once this is inlined.
__device__ __forceinline__ int shifted(int x, int distance) {
  asm("{ bra S%=; trap; S%=: shl.b32 %[x], %1, %2; }" : [x] "=r"(x) : "0"(x), "n"(distance));
  return x;
}
inline __host__ __device__ float only_called_by_kernels(float x) {
  asm("neg.f32 %0, %0;" : "+f"(x));
  return x;
}
__host__ __device__ int on_both_sides(int x) {
#ifdef __CUDA_ARCH__
  asm("add.s32 %0, %0, 2;" : "+r"(x));
#elif defined(__x86_64__)
  asm("{addl $3, %0|add %0, 3}" : "+d"(x));
#else
  asm("add %w0, %w0, 3" : "+r"(x));
#endif
  return x;
}
__global__ void kernel(int x) {
  printf("%d %g\n", on_both_sides(shifted(newer(false, x), 4)), only_called_by_kernels(x));
}
int main(int argc, char**) {
  kernel<<<1, 1>>>(argc);
  cudaDeviceSynchronize();
  printf("%d\n", on_both_sides(argc));
}
END
succeeds "$compiler" -Wall -Werror unreached.cu -o unreached
succeeds ./unreached
says "34 -1 4"

echo 'float on_host(float x) { return only_called_by_kernels(x); }' >>unreached.cu
fails "$compiler" -c unreached.cu
says "unreached.cu:13: the host cannot take this asm statement"

# The reader's library is in every file, and finds none of the program's functions by their names.
for name in bits_of widen is_nan; do echo "template <class T> void $name(T) = delete;"; done >names.cu
echo '__global__ void twice(short* half) { asm("add.rn.f16 %0, %0, %0;" : "+h"(*half)); }' >>names.cu
succeeds "$compiler" -c names.cu
