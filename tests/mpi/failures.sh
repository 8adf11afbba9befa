#!/usr/bin/env bash
# Usage: failures.sh BUILD_FOLDER
# Rank 1 of three goes wrong while the others wait for it. The job must end, fail, and say why.
set -euo pipefail
# shellcheck source=tests/mpi/ranks.sh
source "$(dirname "$0")/ranks.sh"

# The jobs mostly sleep, so they run side by side.
jobs=()
ends_with() {
  (
    TMPDIR=$(mktemp -d -p "$temporary") fails ranks 3 "$scenarios" "$1"
    shows "$2"
  ) &
  jobs+=($!)
}
await() {
  for job in "${jobs[@]}"; do wait "$job"; done
  jobs=()
}

ends_with throws 'rank 1: the input is missing'
ends_with throws_at_barrier 'rank 1: the input is missing'
ends_with throws_in_thread 'rank 1: the input is missing'
ends_with swallows 'but rank 1 is at the end of lockstep::mpi::run'
await
ends_with returns_256 'rank 1: ended with status 256'
ends_with exits 'rank 1: exit was called'
if grep -q '^definition=__HIP_PLATFORM_AMD__' "$build/lib/lockstep/toolchain.conf"; then
  # ROCm aborts the process of a kernel that traps.
  for scenario in kernel_fails last_kernel_fails; do
    if output=$(ranks 3 "$scenarios" $scenario 2>&1); then fail "the job should have failed"; fi
    shows 'rank 1 .*Aborted'
  done
else
  ends_with kernel_fails 'rank 1: .*scenarios.cu:[0-9]+: .*cudaError'
  ends_with last_kernel_fails 'rank 1: .*the work left on the device.*cudaError'
fi
await
ends_with launch_refused 'rank 1: .*an earlier launch or call failed'
ends_with other_call 'is at a dot of 64-bit reals'
ends_with other_type 'is at a sum of 32-bit reals'
ends_with other_width 'is at halos of 1 x 5 elements'
ends_with sizes_differ 'rank 1: .*scenarios.cu:[0-9]+: dot: '
ends_with too_deep 'rank 1: .*the field has 4 rows, but halos of depth 2'
await
