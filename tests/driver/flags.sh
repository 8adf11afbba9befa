#!/usr/bin/env bash
# Usage: flags.sh PREFIX COMPILER_STYLE
# Dependencies, options files, hipcc's flags, and the one line for what a backend does not offer.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/expect.sh"
compiler=$1/bin/lockstep-cc style=$2

touch "my header.h"
echo '#include "my header.h"' | tee a.cu >b.cpp
succeeds "$compiler" -MM a.cu -MT target
shows '^target ?:'
says 'my\ header.h'
succeeds "$compiler" -M b.cpp -o rules
succeeds cat rules
shows '^b\.o ?:'
[[ ! -e a.o && ! -e b.o ]] || fail "-M compiled something"

echo 'ONE TWO' >macros.cpp
printf '\xEF\xBB\xBF-DONE=first\t@"inner flags"\n' >outer
echo "'-DTWO=sec'ond" >"inner flags"
succeeds "$compiler" -E macros.cpp -optf=outer
says 'first second'
echo @loop >loop
echo '-D"open' >open
for trouble in "loop:name itself" "open:never closed" "absent:cannot read 'absent'" ".:not a plain file"; do
  fails "$compiler" macros.cpp "@${trouble%%:*}"
  says "${trouble#*:}"
done

echo 'void f() { int unused; }' >warns.cpp
succeeds "$compiler" -c warns.cpp -Wall -fPIC -pthread -munsafe-fp-atomics --threads 2 -Xptxas -v --default-stream legacy
says unused
fails "$compiler" -c warns.cpp -Wall -Werror all-warnings
fails "$compiler" -c warns.cpp -ffrobnicate
says frobnicate

# hipcc takes a C++ file with kernels, and a file of its own kind among others.
printf '#include <hip/hip_runtime.h>\n__global__ void fill(int* x) { x[hipThreadIdx_x] = 1; }\n' >kernel.cpp
printf '#include <hip/hip_runtime.h>\nvoid wait() { (void)hipDeviceSynchronize(); }\n' >host.hip
succeeds "$compiler" --emit-static-lib kernel.cpp host.hip warns.o -o libmixed.a
succeeds nm -C libmixed.a
says 'fill(int*)'
says 'wait()'

# nvcc links files that are named as on Windows.
echo 'void wait(); int main(int count, char**) { if (count > 1) wait(); }' >waits.cpp
succeeds "$compiler" -c waits.cpp -o waits.obj
cp libmixed.a mixed.lib
succeeds "$compiler" waits.obj mixed.lib -o waits

# A library may stand before the file that needs it.
succeeds "$compiler" -L. -lmixed waits.cpp -o waits

cat >architecture.cu <<'SOURCE'
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 750
#error another architecture
#endif
SOURCE
succeeds "$compiler" -c architecture.cu -arch=sm_75
fails "$compiler" -c architecture.cu -gencode arch=compute_90,code=sm_90
says "another architecture"
[[ $style != nvcc ]] || exit 0

# Builds ask for the host compiler's version with a file that does not exist.
succeeds "$compiler" .c -ccbin g++ -Xcompiler "-dumpfullversion -dumpversion"
[[ $output == "$(g++ -dumpfullversion)" ]] || fail "that is not the host compiler's version"
succeeds "$compiler" .c -ccbin g++ -Xcompiler --version
[[ $output == "$(g++ --version)" ]] || fail "that is not the host compiler's answer"
succeeds "$compiler" -c warns.cpp -Xptxas -v
[[ -z $output ]] || fail "a flag for ptxas was taken as the driver's"

# The forms in which a value may follow, and flags that begin like others.
cat >deep.cpp <<'SOURCE'
template <int n> struct Deep : Deep<n - 1> {};
template <> struct Deep<0> {};
Deep<50> deep;
#ifdef __cpp_exceptions
#error exceptions are on
#endif
int main() {}
SOURCE
succeeds "$compiler" deep.cpp -odeep -t4 -m 64 -ftemplate-depth 900 --save-temps -lto -Ofc max -noeh -Wmissing-launch-bounds
[[ -x deep ]] || fail "-o did not take the name that touches it"
fails "$compiler" -c deep.cpp --no-exceptions --ftemplate-depth=20
says depth
fails "$compiler" -c deep.cpp -m32
says "'-m' takes 64"
fails "$compiler" -c deep.cpp --optix-ir
says "'--optix-ir' is not offered on hip and omp: OptiX"
succeeds "$compiler" -E deep.cpp -forward-unknown-to-host-compiler -noeh -dM
says __cplusplus
succeeds "$compiler" -lib warns.o -arbin ar -Xarchive -v -o libverbose.a
says "a - warns.o"
succeeds "$compiler" -dryrun -c a.cu
shows '^#\$ TOP='
[[ ! -e a.o ]] || fail "-dryrun compiled something"
succeeds "$compiler" --list-gpu-arch
shows '^compute_80$'

# Small headers stand for larger ones, in C too.
printf '#include <%s>\n' builtin_types.h crt/math_functions.hpp cuda_stdint.h cudaProfiler.h cudaTypedefs.h >small.c
echo 'PFN_cuMemAlloc_v3020 allocate = cuMemAlloc; PFN_cuInit start = cuInit; uint32_t word; float4 four;' >>small.c
succeeds "$compiler" -c small.c -Werror all-warnings

# Flags for the host alone, as nvcc reads them, and the atomicAdd that a program for old GPUs brings.
cat >flags.cu <<'SOURCE'
#if defined(__FAST_MATH__)
#error a flag for the host has reached the kernels
#endif
static_assert(sizeof LIST == 4 && sizeof WORD == 2, "a quoted value was cut");
#if __CUDA_ARCH__ < 600
__device__ double atomicAdd(double* address, double value) { return *address += value; }
#endif
SOURCE
succeeds "$compiler" -c flags.cu -arch=sm_52 '-DLIST="a,b"' '-Xcompiler=-DWORD=\"x\"' -Xcompiler -ffast-math,-fno-tree-pre

# Without -O, a signed overflow in host code wraps. The program needs no device. A sanitizer turns this off.
cat >overflow.cu <<'SOURCE'
__attribute__((noinline)) bool has_successor(int value) { return value + 1 > value; }
int main(int count, char**) { return has_successor(2147483646 + count); }
SOURCE
if ! grep -q '^host_flag=-fsanitize=' "$1/lib/lockstep/toolchain.conf"; then
  succeeds "$compiler" -run overflow.cu
  [[ $style != host ]] || succeeds "$compiler" -run overflow.cu --engine=fibers
fi

printf '#include <stdio.h>\nint main(int n, char** words) { return puts(words[n - 1]) < 0 ? 0 : n; }\n' >last.c
fails "$compiler" -run last.c -o "my program" --run-args one,two
shows '^two$'
fails "$compiler" -run -c last.c
says "'-run' needs a program"

cp "$here/programs/runtime.c" .
succeeds "$compiler" runtime.c -o from_c -std=c99 -Wall -Wextra -Wstrict-prototypes -pedantic -Werror
if [[ $style == host ]]; then succeeds ./from_c; fi
fails "$compiler" -c runtime.c --default-stream per-thread
says "CUDA's headers need C++"
(($(wc -l <<<"$output") == 1)) || fail "more than one line"
fails "$compiler" -c a.cu -arch=gfx90a
says "'gfx90a' names no NVIDIA target"

# refuses FILE FEATURE SOURCE [FLAG...]
refuses() {
  printf '\n%s\n' "$3" >"$1"
  fails "$compiler" -c "$1" "${@:4}"
  shows "^$1:2:([0-9]+:)? error: $2 is not offered on (the (hip|omp) backend|hip and omp|ROCm's own compiler)"
  (($(wc -l <<<"$output") == 1)) || fail "more than one line"
}
refuses use.cu NPP '#include <npp.h>'
refuses use.cpp "sharing with a graphics API" '#include <cuda_gl_interop.h>'
refuses use.cpp "a cluster of blocks" 'int f(cudaFuncAttributes a) { return a.requiredClusterWidth; }' -include device_types.h
says "'requiredClusterWidth' is part of it"
refuses use.cu "external memory or a semaphore" 'void f() { cudaDestroyExternalMemory(nullptr); }'
if [[ $style != host ]]; then
  refuses use.cu CUB '#include "cub/cub.cuh"' --rocm-compiler
  refuses use.cu Thrust '#include <thrust/device_vector.h>' --rocm-compiler
  refuses use.cu 'libcu\+\+' '#include <cuda/atomic>' --rocm-compiler
fi
if [[ $style != host ]]; then
  refuses use.cu "dynamic parallelism" '__global__ void inner() {} __global__ void outer() { inner<<<1, 1>>>(); }' \
    --rocm-compiler
  refuses use.cu "inline PTX" '__global__ void f(int* x) { asm volatile("mov.u32 %0, %%laneid;" : "=r"(*x)); }' \
    --rocm-compiler
  refuses use.cu "inline PTX" '__global__ void f(float* x) { asm("ld.global.f32 %0, [%1];" : "=f"(*x) : "l"(x)); }' \
    --rocm-compiler
fi
fails "$compiler" warns.o -lcudnn
says "'-lcudnn': cuDNN is not offered"
fails "$compiler" -c a.cu --default-stream own
says "'--default-stream' takes legacy or per-thread, not 'own'"
echo 'void f() { curious(0); }' >other.cpp
fails "$compiler" -c other.cpp
says curious
