#!/usr/bin/env bash
# Usage: refusals.sh LOCKSTEP_CC
# What device code cannot do is an error that names it, at its line.
set -euo pipefail
cc=$1
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"

# refuses STATEMENT PATTERN FLAG...
refuses() {
  printf '__global__ void child() {}\n__global__ void parent(int* x) {\n%s;\n}\n' "$1" >use.cu
  fails "$cc" -c use.cu "${@:3}"
  shows "^use.cu:3:[0-9]+: error: .*$2"
}
refuses 'child<<<1, 1>>>()' "-rdc=true"
refuses '*x = cudaGetLastError()' "'cudaGetLastError'.*-rdc=true"
refuses 'cudaDeviceSynchronize()' "'cudaDeviceSynchronize'.*cudaStreamTailLaunch" -rdc=true
refuses 'cudaMemcpy(x, x + 1, 4, cudaMemcpyDefault)' "cannot call 'cudaMemcpy'" -rdc=true
refuses 'child()' "'child' is a kernel" -rdc=true
