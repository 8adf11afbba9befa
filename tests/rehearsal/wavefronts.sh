#!/usr/bin/env bash
# Usage: wavefronts.sh LOCKSTEP_CC
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"
compiler=$1 tests=$repository/tests/rehearsal

succeeds "$compiler" --as=mi250x -O1 "$tests/wavefronts.hip" -o wavefronts
succeeds ./wavefronts
[[ $output == $'gfx90a, 64 and 64 lanes\ncudaSuccess, lanes 63 and 40' ]] || fail "other lanes"
fails ./wavefronts with-half-a-mask
says mask_names_the_calling_lane

echo '__global__ void sum(int* x) { *x += __shfl_down_sync(0xffffffff, *x, 16); }' >narrow.hip
fails "$compiler" --as=mi250x --engine=fibers -c narrow.hip
says "takes a 64-bit mask"

cat >ballots.hip <<'END'
__global__ void vote(unsigned long long* x) {
  const unsigned narrow = __ballot(*x > 0);
  x[1] = narrow + __popc(__ballot_sync(~0ULL, *x > 1));
  x[2] = __ballot(*x > 2) + __popcll(__activemask()) + static_cast<unsigned>(__ballot(*x > 3) >> 32);
}
END
succeeds "$compiler" --as=mi250x -c ballots.hip
for line in 2 3; do shows "^ballots.hip:$line:[0-9]+: warning: this keeps 32 of a wavefront's 64 lanes"; done
says "2 warnings generated"
