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
stops "stops.cu:3: a warp operation names lanes that have taken another branch" '__device__ int deep(int n) {
  if (n > 0) return deep(n - 1) * deep(n / 2) + 1;
  if (threadIdx.x % 2 == 0) return __shfl_sync(~0U, n, 0) + 1; else return 2 * __shfl_sync(~0U, n + 1, 1);
}
__device__ int result;
__global__ void kernel(int n) { result = deep(n); }'
stops "stops.cu:2: a warp operation waits for lanes that will never come" '__global__ void kernel(int n) {
  if (threadIdx.x % 2 == 0) __syncwarp(); else __syncthreads();
  __syncwarp();
}'
stops "a kernel called 'on_host()', which only the host has" 'int on_host() { return 1; }
__host__ __device__ int on_both(int n) { return n == 3 ? on_host() : 0; }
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
refuses "the address of the __managed__ variable 'x' is no constant" '__managed__ int x; int* p = &x;'
refuses "'wgmma.fence.sync.aligned'" '__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); }'
