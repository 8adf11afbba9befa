#!/usr/bin/env bash
# On cuda and omp, `emulate` runs nothing.
set -euo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/expect.sh"

run 2 emulate touch ran
shows '^lockstep: emulate needs the hip backend'
[[ ! -e ran ]] || fail "the program ran"
