#!/usr/bin/env bash
# A kernel that cannot go on gets a message with its name. The second argument names the engine.
set -euo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/../tool/expect.sh"
ulimit -c 0
# Leaves the fatal signals to the program.
export ASAN_OPTIONS=handle_segv=0
segmentation_fault=139

run 0 deadlock
shows "kernel '.*never_meet.*barriers can never complete.*__syncwarp.*__syncthreads"
if [[ $2 == fibers ]]; then shows 'thread 0 waits at __syncwarp .* for thread 3,'; fi
shows '^first cudaErrorLaunchFailure$'
shows '^later cudaErrorLaunchFailure$'

run 0 shallow
shows '^first cudaSuccess$'
run $segmentation_fault recursion
shows "kernel '.*recurses.*stack overflow"
run $segmentation_fault frame
shows "kernel '.*huge_frame.*stack overflow"

run 0 assert
shows 'faults.cu:[0-9]+: void asserts\(int\): block: \[0,0,0\], thread: \[31,0,0\] Assertion .* failed'
shows '^first cudaErrorAssert$'

run 0 assertfail
shows '^place:12: caller: block: \[0,0,0\], thread: \[3,0,0\] Assertion .reason. failed'
shows '^first cudaErrorAssert$'

run 0 trap
shows "kernel '.*traps.*thread \(7, 0, 0\) called __trap"
shows '^first cudaErrorLaunchFailure$'

# The tiles that wait for the one that trapped give up.
OMP_NUM_THREADS=4 run 0 scan
shows "kernel '.*scan_kernel.*called __trap"
shows '^first cudaErrorLaunchFailure$'

run 0 pointer
shows "kernel '.*writes.*illegal address: parameter 1 points into no allocation"
shows '^first cudaErrorIllegalAddress$'
shows '^later cudaErrorIllegalAddress$'
LOCKSTEP_HOST_POINTERS=1 run $segmentation_fault pointer

run $segmentation_fault stored
shows "kernel '.*follows_stored.*invalid or misaligned memory access"
