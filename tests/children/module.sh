#!/usr/bin/env bash
# Usage: module.sh LOCKSTEP_CC LOADER
# A kernel of a module that the program loads can launch the module's other kernels.
set -euo pipefail
cc=$1 loader=$2
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"
export CUDA_CACHE_PATH=$PWD/cache

cat >family.cu <<'SOURCE'
template <int factor> __global__ void scale(int* x) { x[threadIdx.x] *= factor; }
extern "C" __global__ void fill(int* x) {
  x[threadIdx.x] = threadIdx.x + 1;
  if (threadIdx.x != 0) return;
  scale<3><<<1, 4, 0, cudaStreamTailLaunch>>>(x);
  cudaMemcpyAsync(x, x + 3, sizeof *x, cudaMemcpyDeviceToDevice, cudaStreamTailLaunch);
}
SOURCE
succeeds "$cc" -cubin -rdc=true family.cu
succeeds "$loader" family.cubin family.cubin
says "12 6 9 12 12 6 9 12"
