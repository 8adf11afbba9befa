#!/usr/bin/env bash
# Each x86 instruction set gives the fiber engine's bits, and a program on a CPU that lacks its set says so.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
if [[ $(uname -m) != x86_64 ]]; then
  echo "skipped: not an x86 machine"
  exit 77
fi
# shellcheck source=/dev/null
source "$here/../tool/expect.sh"

# No processor has both XOP and AVX-512.
echo '__global__ void k() {} int main() { k<<<1, 32>>>(); }' >empty.cu
run 0 -march=x86-64-v4 -Xcompiler -mxop empty.cu -o impossible
tool=./impossible run 1
shows 'built for a CPU with .*(XOP|AVX-512).*, which this one lacks'

for set in x86-64:sse2 x86-64-v3:avx2 x86-64-v4:avx512vl; do
  if grep -qw "${set#*:}" /proc/cpuinfo; then
    "$here/../random_kernels/compare.sh" "$2" "$1" 2000 4 "-march=${set%:*}"
  else
    echo "This CPU lacks ${set#*:}: compiled, not run."
    "$2" 2000 4 >kernels.cu
    run 0 -w -I "$here/../random_kernels" "-march=${set%:*}" -c kernels.cu
  fi
done
