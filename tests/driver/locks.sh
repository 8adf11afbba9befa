#!/usr/bin/env bash
# Usage: locks.sh LOCKSTEP_CC
# A warp contends for a lock whose attempts are made in another file, where no compiler sees the loop and the atomic together.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/expect.sh"

cat >lock.cu <<'SOURCE'
__device__ int entered;
__device__ bool try_lock() {
  if (atomicAdd(&entered, 1) == 0) return true;
  atomicSub(&entered, 1);
  return false;
}
__device__ void unlock() {
  __threadfence();
  atomicSub(&entered, 1);
}
SOURCE
cat >main.cu <<'SOURCE'
#include <cstdio>
__device__ bool try_lock();
__device__ void unlock();
__device__ volatile int total;
__global__ void count() {
  while (!try_lock()) continue;
  __threadfence();
  total = total + 1;
  unlock();
}
int main() {
  count<<<1, 64>>>();
  int result = 0;
  cudaMemcpyFromSymbol(&result, total, sizeof result);
  printf("%d\n", result);
}
SOURCE
for mode in --engine=simd --engine=fibers -G --check; do
  succeeds "$1" $mode -rdc=true lock.cu main.cu -o app
  succeeds ./app
  [[ $output == 64 ]] || fail "with $mode, the threads did not each count once"
done
