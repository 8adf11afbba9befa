#!/usr/bin/env bash
# A kernel of ten times the size is still vectorised, and gives at most twelve times the code.
set -euo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/../tool/expect.sh"

# code_bytes COUNT BEFORE STATEMENT AFTER: the statement is repeated, with its number in the place of each #.
code_bytes() {
  {
    echo '__global__ void grown(float* out, const float* in, const int* codes) {'
    echo '__shared__ float tile[1024];'
    echo 'const int i = threadIdx.y * blockDim.x + threadIdx.x;'
    echo "float v = in[i]; $2"
    for ((n = 0; n < $1; ++n)); do echo "${3//#/$n}"; done
    echo "$4 out[i] = v; }"
  } >grown.cu
  run 0 --engine=simd --explain -c grown.cu
  shows "kernel 'grown.*': vectorised$"
  size grown.o | awk 'NR == 2 { print $1 }'
}

# check_growth WHAT BEFORE STATEMENT AFTER
check_growth() {
  local small large
  small=$(code_bytes 26 "${@:2}")
  large=$(code_bytes 260 "${@:2}")
  echo "$1: $small bytes, then $large"
  ((large <= 12 * small)) || fail "the code for $1 grows faster than the kernel"
}

# It only ends a compiler that has lost its way.
ulimit -t 120
check_growth 'a switch' 'switch (codes[i]) {' 'case #: v = v * #.5f + in[i + #]; break;' '}'
check_growth 'a switch that falls through' 'switch (i) {' 'case #: v = v * #.5f + in[i + #];' '}'
check_growth 'an interpreter' 'for (int p = 0; p < codes[0]; ++p) switch (codes[i + p]) {' \
  'case #: out[i + #] = v = v * #.5f + 1; break;' '}'
check_growth 'early returns' '' 'v = v * #.5f + in[i + #]; if (v > #) { out[i] = v; return; }' ''
check_growth 'conditional barriers' '' 'if (codes[#]) { tile[i] = v; __syncthreads(); v += tile[(i + #) % 64]; }' ''
check_growth 'loops' '' 'for (int j = 0; j < codes[i + #]; ++j) v = v * #.5f + in[64 * j + i];' ''
