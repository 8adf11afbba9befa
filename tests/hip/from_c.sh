#!/usr/bin/env bash
# Usage: from_c.sh LOCKSTEP_CC
# C calls the runtime, and shares its last error with C++ in a shared library.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"

succeeds "$1" -run "$repository/tests/driver/programs/runtime.c" -std=c99

cat >fail.cpp <<'SOURCE'
#include <cuda_runtime.h>
extern "C" void fail() { cudaSetDevice(-1); }
SOURCE
cat >main.c <<'SOURCE'
#include <cuda_runtime_api.h>
void fail(void);
int main(void) {
  fail();
  return cudaGetLastError() != cudaErrorInvalidDevice || cudaGetLastError() != cudaSuccess;
}
SOURCE
succeeds "$1" -shared -Xcompiler -fPIC fail.cpp -o libfail.so
succeeds "$1" -run main.c "$PWD/libfail.so"
