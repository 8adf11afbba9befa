#!/usr/bin/env bash
# A kernel that follows a plain host pointer fails, and no other does.
set -euo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/../tool/expect.sh"
unset LOCKSTEP_HOST_POINTERS
export OMP_NUM_THREADS=4

fails_twice() {
  shows '^first cudaErrorIllegalAddress$'
  lacks '^(first|later) cudaSuccess$'
  shows '^after reset cudaSuccess$'
  [[ $(grep -c '^lockstep:' <<<"${output:?}") == 2 ]] || fail "each launch must give one message"
}

for kind in stack heap mapped global; do
  run 0 $kind
  shows '^pageable 0$'
  shows "^lockstep: kernel '.*fill.*parameter 2 points to plain host memory.*LOCKSTEP_HOST_POINTERS=1"
  shows '^value 0$'
  fails_twice

  LOCKSTEP_HOST_POINTERS=1 run 0 $kind
  shows '^pageable 1$'
  shows '^value 7$'
  lacks 'cudaError|lockstep:'
done

for kind in null freed; do
  run 0 $kind
  shows "^lockstep: kernel '.*fill.*parameter 2 points into no allocation"
  fails_twice
done

run 0 range
shows '^range cudaErrorIllegalAddress$'

run 0 rightful
shows '^value 8$'
lacks 'cudaError|lockstep:'

LOCKSTEP_HOST_POINTERS=yes run 1 heap
shows "LOCKSTEP_HOST_POINTERS takes 1, .* or 0, not 'yes'"
