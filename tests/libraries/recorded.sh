#!/usr/bin/env bash
# Usage: recorded.sh TOOL PROGRAM
# Records math_libraries.cu, and compares it with h100.json, which it wrote on an H100 with NVIDIA's libraries.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/tool/expect.sh
source "$here/../tool/expect.sh"

LOCKSTEP_RECORD=here.json LOCKSTEP_RECORD_VALUES=1M "$2" >/dev/null
run 0 compare --rtol 1e-5 --atol 1e-5 "$here/h100.json" here.json
for call in cublasSgemm cublasSdot cufftExecR2C cufftExecC2R curandGenerate cusparseSpMV cusolverDnDgetrf; do
  shows "^$call +(identical|close)"
done
lacks 'not compared|not recorded'

# A descriptor leads to its arrays: the three of the matrix, and the two vectors.
(($(grep '"kernel":"cusparseSpMV"' here.json | grep -o '"path"' | wc -l) == 5)) || fail "cusparseSpMV should reach five arrays"
grep -q '"kernel":"cublasSgemm","place":"[^"]*math_libraries.cu:' here.json || fail "cublasSgemm has no line"
