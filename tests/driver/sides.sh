#!/usr/bin/env bash
# Usage: sides.sh LOCKSTEP_CC
# What one side may not do with the other's, and how the front end says so.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/expect.sh"
compiler=$1

# refuses TEXT SOURCE: one error, on the second line.
refuses() {
  printf '%s\n' "${@:2}" >use.cu
  fails "$compiler" -c use.cu
  shows "^use\.cu:2:[0-9]+: (fatal )?error: .*$1"
  [[ $(grep -c 'error:' <<<"$output") == 1 ]] || fail "the error is not reported once"
}
refuses "'f' is a host function" 'int f() { return 1; }' '__global__ void k(int* x) { *x = f(); }'
refuses "'n' is a host variable" 'static int n;' '__global__ void k(int* x) { *x = n; }'
refuses "a kernel must return void" '' '__global__ int k() { return 1; }'
refuses "takes no initialiser" '__global__ void k() {' '__shared__ int x = 0; }'
refuses "expected '>>>\(arguments\)'" '__global__ void k() {}' 'void f() { k<<<1, 1>>>; }'
refuses "only_here" '#ifdef __CUDA_ARCH__' 'int x = only_here;' '#endif'

# A flag for the host's compiler says nothing of device code, whose warnings come from its own side.
cat >warns.cu <<'SOURCE'
#include <cuda_fp16.h>
static __device__ int table[2];
static __device__ int pick(int i) {
#ifdef __CUDA_ARCH__
  return table[i];
#endif
}
template <class T>
__global__ void k(T* x, unsigned n) {
  for (int i = 0; i < n; ++i) x[i] = [=](int idle) { return pick(i) * 0.5f; }(0);
}
void launch(double* x) { k<<<1, 1>>>(x, 2u); }
#ifdef FAULTS
__device__ int open_end(int i) { if (i > 0) return 1; }
void idle() { int unused; }
#endif
SOURCE
strict=(-Xcompiler '-Wall,-Wextra,-Wconversion,-Wdouble-promotion,-Wfloat-equal,-Wold-style-cast,-Wshadow,-Wpedantic,-Werror')
succeeds "$compiler" -c warns.cu "${strict[@]}"
[[ -z $output ]] || fail "correct code draws a warning"
fails "$compiler" -c warns.cu "${strict[@]}" -DFAULTS
shows '^warns\.cu:15:.*error: unused variable'
succeeds "$compiler" -c warns.cu -DFAULTS
[[ $(grep -c '^warns\.cu:14:.*warning: non-void' <<<"$output") == 1 ]] || fail "the missing return is not reported once"
fails "$compiler" -c warns.cu -DFAULTS -Werror all-warnings
shows '^warns\.cu:14:.*error: non-void'

# The program's macros are its own, though Lockstep's headers have things of those names.
cat >macros.cu <<'SOURCE'
#define Scalar int
#define error(code, text) code
#include <cuda.h>
#include <cuda_fp16.h>
#include <cuComplex.h>
static_assert(sizeof(Real) == 8 && sizeof(Scalar) == 4 && sizeof(Type) == 1);
#undef Scalar
#include <cuda_bf16.h>
#ifdef Scalar
#error it has come back
#endif
SOURCE
succeeds "$compiler" -c macros.cu -DReal=double -DType=char

echo '__device__ int f() { return 1; } int main() { return f(); }' >host.cu
succeeds "$compiler" host.cu -o host
fails ./host
says "host code called 'f', which is only for the device"

# Without -dc, each file has variables of its own.
for name in one two; do
  echo "__device__ int x = sizeof \"$name$name\" + '${name:0:1}'; int $name() { int v; cudaMemcpyFromSymbol(&v, x, 4); return v; }" >$name.cu
done
echo "int one(), two(); int main() { return one() == 7 + 'o' && two() == 7 + 't' ? 0 : 1; }" >main.cpp
succeeds "$compiler" one.cu two.cu main.cpp -o own
succeeds ./own
echo 'extern __device__ int x; __global__ void k() { x = 1; }' >extern.cu
succeeds "$compiler" -c extern.cu
says "compile each file with -dc"

# So has each file's instance of a template.
for name in one two; do
  cat >$name.cu <<SOURCE
static __constant__ int letter = '${name:0:1}';
template <int> __global__ void read(int* out) { *out = 7 + letter; }
int $name() { int* out; cudaMallocManaged(&out, 4); read<0><<<1, 1>>>(out); cudaDeviceSynchronize(); return *out; }
SOURCE
done
succeeds "$compiler" one.cu two.cu main.cpp -o own
succeeds ./own

cat >captures.cu <<'SOURCE'
template <class F> __global__ void call(F f) { f(); }
int main(int count, char**) {
  call<<<1, 1>>>([=] __device__ {
#ifdef __CUDA_ARCH__
    printf("%d", count);
#endif
  });
  return cudaGetLastError() != cudaSuccess;
}
SOURCE
succeeds "$compiler" captures.cu -o captures
fails ./captures
says "must not depend on __CUDA_ARCH__"

# Host code gets the kernels' instruction set only if it is named.
if [[ $(uname -m) == x86_64 ]]; then
  echo 'float f(float a, float b, float c) { return a * b + c; }' >sum.cu
  succeeds "$compiler" -c sum.cu
  succeeds objdump -d sum.o
  shows '\smulss'
  succeeds "$compiler" -c sum.cu -march=x86-64-v3
  succeeds objdump -d sum.o
  shows '\svmulss'
fi

# Only clang would warn of these, and Lockstep's own headers drop no qualifier.
cat >quiet.cu <<'SOURCE'
#include <cstdlib>
struct Base { virtual float first() = 0; virtual float second() = 0; };
struct Random : Base {
  float first() override { return 0; }
  float second() { return static_cast<float>(std::rand()) / RAND_MAX; }
};
struct Corners { int x[2]; };
Corners corners = {1, 2};;
SOURCE
succeeds "$compiler" -c quiet.cu -Xcompiler -Wall,-Wcast-qual,-Wextra-semi,-Wmissing-noreturn,-Werror

mkdir cvičení
cat >cvičení/úloha.cu <<'SOURCE'
__global__ void k(int* p) {
#ifdef __CUDA_ARCH__
  p[threadIdx.x] = VALUE;
#endif
}
SOURCE
succeeds "$compiler" --explain -DVALUE=1 -c cvičení/úloha.cu
says "cvičení/úloha.cu:1: kernel 'k(int*)': vectorised"
fails "$compiler" -DVALUE=nope -c cvičení/úloha.cu
says "cvičení/úloha.cu:3:"
succeeds "$compiler" -G -DVALUE=1 -c cvičení/úloha.cu -o debug.o
grep -qaF "úloha.cu" debug.o || fail "the debug information lacks the file's name"
