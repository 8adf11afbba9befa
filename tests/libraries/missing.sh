#!/usr/bin/env bash
# Usage: missing.sh LOCKSTEP_CC
# In a build without cuBLAS, a program that uses it gets one line, and one that only links it builds.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"
compiler=$1

for file in use.cu use.cpp use.c; do
  printf '#include <cublas_v2.h>\nint main(void) { return cublasDestroy(0); }\n' >$file
  fails "$compiler" $file -lcublas
  shows 'cuBLAS is not offered on this .* Install .*lib(openblas|hipblas)-dev'
  (($(wc -l <<<"$output") == 1)) || fail "more than one line"
done
echo 'int main() {}' >unused.cu
succeeds "$compiler" unused.cu -lcublas
