#!/usr/bin/env bash
# Usage: own_compiler.sh LOCKSTEP_CC
# Which compiler a file gets, which kernels take turns, and the errors for what an AMD GPU cannot do.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"
compiler=$1

printf '%s\n' '#ifdef __HIP__' '#warning by ROCm' '#endif' >which.cu
succeeds "$compiler" -c which.cu
[[ -z $output ]] || fail "CUDA source should go to Lockstep's own compiler"
succeeds "$compiler" -c which.cu --rocm-compiler
says "by ROCm"
printf '%s\n' '#include <cuda_runtime.h>' '#include <hip/hip_runtime.h>' '#include "which.cu"' >both.cu
succeeds "$compiler" -c both.cu
says "by ROCm"

printf '%s\n' '#ifdef __HIP_PLATFORM_AMD__' '#include <hip/hip_runtime.h>' '#endif' '#include "which.cu"' >guarded.cu
succeeds "$compiler" -c guarded.cu
says "by ROCm"

# A launch reaches the kernels of the other compiler's files.
cat >kernels.cu <<'END'
#include <cstdio>
struct Large { int numbers[9]; };
namespace show {
template <class T> __global__ void show(T x, Large y) { printf("<%d %d %u>", x, y.numbers[8], gridDim.y); }
template __global__ void show(int, Large);
}
extern "C" __global__ void plain() { printf("<plain>\n"); }
END
cat >launches.cu <<'END'
struct Large { int numbers[9]; };
namespace show { template <class T> __global__ void show(T, Large); }
extern "C" __global__ void plain();
int main() {
  show::show<<<dim3(1, 2), 1>>>(5, Large{{0, 0, 0, 0, 0, 0, 0, 0, 7}});
  plain<<<1, 1>>>();
  return cudaGetLastError() + cudaDeviceSynchronize();
}
END
for name in kernels launches; do
  succeeds "$compiler" -c $name.cu -o own_$name.o
  succeeds "$compiler" -c $name.cu -o rocm_$name.o --rocm-compiler
done
for pair in own:own own:rocm rocm:own; do
  succeeds "$compiler" "${pair%:*}_kernels.o" "${pair#*:}_launches.o" -o mixed
  succeeds ./mixed
  says "<5 7 2><5 7 2><plain>"
done

cat >format.cu <<'END'
#include <cstdio>
template <class... Values> __device__ void say(const char* format, Values... values) { printf(format, values...); }
__global__ void kernel(int n) { say("%% %*d %s ", n, 1, "text"), say("%.1f ", 0.5), printf(n > 1 ? "a %s" : "b %s", "end"); }
int main() { kernel<<<1, 1>>>(3); return cudaDeviceSynchronize(); }
END
succeeds "$compiler" format.cu -o format
succeeds ./format
shows "%   1 text 0.5 a end"

cat >turns.cu <<'END'
__global__ void lock(int* word) { while (atomicExch(word, 1) != 0) {} *word = 0; }
__global__ void branches(int* x) { *x = threadIdx.x % 2 ? __shfl_sync(~0U, *x, 0) : -__shfl_sync(~0U, 1, 1); }
__global__ void barriers(int* x) { if (threadIdx.x < 32) { *x = 1; __syncthreads(); } else { __syncthreads(); *x = 2; } }
__global__ void first_warp(int* x) {
  if (threadIdx.x < 32) for (int d = 16; d > 0; d /= 2) *x += __shfl_down_sync(~0U, *x, d);
  __syncthreads();
  x[threadIdx.x] = __shfl_sync(~0U, *x, 0);
}
__global__ void retried(int* x) {
  int old = *x, assumed;
  do old = atomicCAS(x, assumed = old, old * 3); while (old != assumed);
}
END
succeeds "$compiler" -c turns.cu --explain
says "turns.cu:1: the lanes of 'lock(int*)' take turns: a loop may wait for another thread"
says "turns.cu:2: the lanes of 'branches(int*)' take turns: they may meet at different warp operations"
says "turns.cu:3: the lanes of 'barriers(int*)' take turns: they may wait at different barriers"
(($(wc -l <<<"$output") == 3)) || fail "the last two kernels need no turns"

# stops TEXT DEFINITIONS: a program that launches `kernel` ends with that message.
stops() {
  printf '%s\nint main() { kernel<<<1, 64>>>(3); return cudaDeviceSynchronize(); }\n' "$2" >stops.cu
  succeeds "$compiler" stops.cu -o stops
  if output=$(./stops 2>&1); then fail "the program should have stopped"; fi
  says "$1"
}
missed="a warp operation's mask names threads that go to another one instead"
for last in '' 'if (threadIdx.x % 2 == n - 3)'; do
  stops "$missed" "__device__ unsigned all = ~0U, result;
__global__ void kernel(int n) {
  const bool is_odd = threadIdx.x % 2;
  if (is_odd) result = __shfl_sync(all, n, 0);
  atomicAdd(&result, 1);
  $last result = __shfl_sync(all, n + 1, 1);
}"
  says stops.cu:
done
stops "the recursion of 'deep(int)' needs more than 16 KiB of stack" '__device__ int deep(int n) {
  if (n == 0) return __syncthreads_count(1);
  const int below = deep(n - 1);
  if (threadIdx.x < 32) __syncthreads(); else __syncthreads_or(below);
  return below * n + deep(0);
}
__device__ int result;
__global__ void kernel(int n) { result = deep(n * 10000); }'
(($(grep -c 'the recursion' <<<"$output") == 1)) || fail "a wavefront should say so once"

# A mask that is not known in advance, and names only the lanes that come, is no error.
cat >partial.cu <<'END'
__device__ unsigned odd = 0xaaaaaaaa, all = ~0U;
__global__ void kernel() {
  int x = threadIdx.x;
  if (threadIdx.x % 2) x = __shfl_sync(odd, x, 5);
  x = __shfl_xor_sync(all, x, 1);
  if (threadIdx.x < 2) printf("<%d>", x);
}
int main() { kernel<<<1, 32>>>(); return cudaDeviceSynchronize(); }
END
succeeds "$compiler" partial.cu -o partial
succeeds ./partial
says "<5><0>"

stops "stops.cu:2: a warp operation waits for lanes that will never come" '__global__ void kernel(int n) {
  if (threadIdx.x % 2 == 0) __syncwarp(); else __syncthreads();
  __syncwarp();
}'
stops "a kernel called 'on_host()', which only the host has" 'int on_host() { return 1; }
__host__ __device__ int on_both(int n) { return n == 3 ? on_host() : 0; }
__global__ void kernel(int n) { printf("%d", on_both(n)); }'

stops "a kernel called 'pure(int)', which only the host has" '__attribute__((const, noinline)) int pure(int n) { return n; }
__host__ __device__ int on_both(int n) { return pure(n); }
__global__ void kernel(int n) { printf("%d", on_both(n)); }'

# refuses TEXT SOURCE
refuses() {
  echo "$2" >refused.cu
  fails "$compiler" -c refused.cu
  says "$1"
}
refuses "device code uses 'elsewhere()', which it does not define" '__device__ void elsewhere(); __global__ void k() { elsewhere(); }'
refuses "refused.cu:1: error: an atomic operation on 16 bytes is not offered" \
  '__global__ void k(int4* x) { *x = atomicCAS(x + 1, x[2], x[3]); }'
refuses "refused.cu:1: error: local memory of a size that is no constant" \
  '__global__ void k(int* x) { auto* y = (volatile int*)__builtin_alloca(*x); y[x[1]] = 1; *x = y[x[2]]; }'
refuses "the address of the __managed__ variable 'x' is no constant" '__managed__ int x; int* p = &x;'
refuses "'wgmma.fence.sync.aligned'" '__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); }'

# No fence empties the scalar cache, and the emulator has no caches, so this reads the machine code.
cat >fence.cu <<'END'
__global__ void last(int* __restrict__ data, unsigned* __restrict__ count, int* __restrict__ out) {
  const int before = *data;
  if (atomicInc(count, ~0U) == gridDim.x - 1) __threadfence(), *out = *data - before;
}
END
succeeds "$compiler" -c fence.cu --offload-arch=gfx90a
objcopy --dump-section .hip_fatbin=bundle fence.o
tail -c +4097 bundle >code
llvm=$(dirname "$(sed -n 's/^own_compiler=//p' "$(dirname "$compiler")/../lib/lockstep/toolchain.conf")")
output=$("$llvm/llvm-objdump" -d code | sed -n '/buffer_wbinvl1_vol/,$p')
says global_load_dword

# LLVM 19 can lose the values of idle lanes where it spills a register with all lanes switched on.
succeeds "$compiler" -c "$repository/tests/hip/spills.cu" --offload-arch=gfx90a
succeeds "$compiler" spills.o -o spills
succeeds ./spills
objcopy --dump-section .hip_fatbin=bundle spills.o
tail -c +4097 bundle >code
succeeds "$llvm/llvm-objdump" -d code
says v_writelane_b32
if [[ $("$llvm/llvm-objdump" --version) == *"version 19."* ]] && grep -Eq 's_or_saveexec_b64 .*, -1' <<<"$output"; then
  fail "it spills with all lanes"
fi
