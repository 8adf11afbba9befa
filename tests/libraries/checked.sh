#!/usr/bin/env bash
# Usage: checked.sh LOCKSTEP_CC
# What --check finds in the calls of a library, and what a wrong pointer does without it.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"
compiler=$1

cat >app.cu <<'END'
#include <cublas_v2.h>
#include <cstdio>
__global__ void use(float* c) { c[0] += c[threadIdx.x]; }
int main(int, char** words) {
  cublasHandle_t handle;
  float *a, *c, host[16] = {}, one = 1, zero = 0;
  cublasCreate(&handle), cudaMalloc(&a, sizeof host), cudaMalloc(&c, sizeof host), cudaMemset(a, 0, sizeof host);
  const char plant = words[1][0];
  if (plant == 'f') cudaFree(a);
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 3, 4, 4, &one, plant == 'h' ? host : a, plant == 'o' ? 5 : 4, a, 4, plant == 'u' ? &one : &zero, c, 4);
  use<<<1, 1>>>(c + (plant == 'g' ? 3 : 14));
  std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
  if (plant != 'f') cudaFree(a);
  cudaFree(c), cublasDestroy(handle);
}
END
succeeds "$compiler" --check app.cu -lcublas -o app
succeeds ./app none
[[ $output == cudaSuccess ]] || fail "a correct program got a report"

# finds PLANT KIND ARGUMENT
finds() {
  fails ./app "$1"
  shows "error \[$2\]: read of .* through '$3'"
  shows 'at .*app.cu:10, cublasSgemm'
}
finds outside out-of-bounds a
shows 'allocated at .*app.cu:7'
finds freed use-after-free a
finds host host-pointer a
finds unwritten uninitialised c
# The call leaves the fourth row of each column unwritten.
fails ./app gap
shows 'error \[uninitialised\]'
shows "app.cu:3, kernel 'use'"

succeeds "$compiler" app.cu -lcublas -o app
succeeds ./app host
says "cublasSgemm was given a pointer to plain host memory as 'a'"
says cudaErrorIllegalAddress
