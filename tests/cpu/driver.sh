#!/usr/bin/env bash
# lockstep-cc's choice of engine, and what --explain says.
set -euo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/../tool/expect.sh"

cat >app.cu <<'END'
__device__ int depth(int n) { return n < 2 ? n : depth(n - 1) + depth(n / 2); }
__global__ void mixed(int* out, const int* order) {
  out[threadIdx.x] = order[order[threadIdx.x]];
  out[32 + threadIdx.x] = depth(threadIdx.x);
}
__global__ void indirect(void (*function)()) { function(); }
__managed__ int out[64], order[32] = {1, 7};
int main() {
  mixed<<<1, 32>>>(out, order);
  cudaDeviceSynchronize();
  printf("%d %d\n", out[0], out[63]);
}
END

run 0 --explain app.cu -o simd
shows "^app.cu:2: kernel 'mixed.*': vectorised$"
shows '^  app.cu:3: a load gathers$'
shows "^  app.cu:4: the call of 'depth.*' runs lane by lane$"
shows "^app.cu:6: kernel 'indirect.*': not vectorised, runs on fibers: it calls through a pointer"

# Whole warps leave this loop, so it is vectorised. The later of two stores then wins, as it does on a GPU.
cat >leaves.cu <<'END'
__global__ void leaves(int* out, int rows) {
  for (int row = threadIdx.y; row < 64; row += blockDim.y) {
    const int first = 32 * row;
    if (row >= rows) break;
    const int other = __shfl_xor_sync(0xffffffff, threadIdx.x, 1);
    out[first + threadIdx.x] = other;
    if (threadIdx.x == 0) out[first + 16] = -1;
  }
  out[64 + threadIdx.x] = __shfl_xor_sync(0xffffffff, threadIdx.x, 2);
}
__managed__ int out[96];
int main() {
  leaves<<<1, 32>>>(out, 2);
  cudaDeviceSynchronize();
  printf("%d %d %d\n", out[32], out[48], out[64]);
}
END
run 0 --explain leaves.cu -o leaves
shows "kernel 'leaves.*': vectorised$"
[[ $(./leaves) == "1 -1 2" ]] || fail "the warp did not run in lock step"

run 0 --engine=fibers --explain app.cu -o fibers
shows 'no kernel is vectorised: --engine=fibers'
[[ $(./simd) == "$(./fibers)" && $(./simd) == "7 "* ]] || fail "the engines disagree"

run 0 -G --explain -c app.cu
shows 'no kernel is vectorised: it is built for a debugger'
run 0 -O0 -g -c app.cu
lacks .
run 1 --engine=turbo app.cu
shows "takes simd or fibers, not 'turbo'"

# The time to inline grows only in proportion to the number of calls.
{
  echo '__device__ int next(int x) { return x + 1; }'
  echo '__global__ void many(int* out) { int x = 0;'
  printf 'x = next(x);%.0s\n' {1..30000}
  echo 'out[threadIdx.x] = x; }'
} >many.cu
(
  ulimit -t 30
  run 0 --explain -c many.cu
  shows "kernel 'many.*': vectorised$"
)
