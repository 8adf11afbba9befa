#!/usr/bin/env bash
# Usage: address_sanitizer.sh LOCKSTEP_CC
# A program with AddressSanitizer finds a kernel's overrun, though the runtime was built without it.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"

cat >app.cu <<'END'
__global__ void store(int* values, int index) { values[index] = 1; }
int main(int, char** words) {
  int* values = nullptr;
  if (words[2] == nullptr) cudaMalloc(&values, 1024);
  store<<<1, 1>>>(values, atoi(words[1]));
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
END
succeeds "$1" -Xcompiler -fsanitize=address app.cu -o app
succeeds ./app 255
says cudaSuccess
fails ./app 400
says "ERROR: AddressSanitizer"
succeeds ./app 0 null
says cudaErrorIllegalAddress
