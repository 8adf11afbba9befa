#!/usr/bin/env bash
# Usage: watched.sh LOCKSTEP_CC
# --check and --record see what the host API writes, and nothing of the library's own kernels and memory.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/tool/expect.sh
source "$here/../../tool/expect.sh"

run 0 --check "$here/watched.cu" -lcurand -o checked
run 0 --record "$here/watched.cu" -lcurand -o recorded

tool=./checked
run 0
lacks .
run 1 long
shows "out-of-bounds.*write.*'output'"
shows 'watched.cu:[0-9]+, curandGenerateUniform'
run 1 short
shows 'uninitiali[sz]ed'

LOCKSTEP_RECORD=calls.json ./recorded
output=$(grep -Eo '"kernel":"[^"]*"|"bytes":[0-9]+' calls.json | cut -d: -f2 | xargs)
shows '^curandCreatePoissonDistribution curandGenerateUniform 256 add_counts 256$'
