#!/usr/bin/env bash
# Usage: scenarios.sh SCENARIOS EMULATOR
# What the programs of scenarios.cu print under the emulator, and how they end.
set -euo pipefail
# shellcheck source=tests/tool/expect.sh
source "$(dirname "$0")/../tool/expect.sh"
export LD_PRELOAD=$2
unset LOCKSTEP_DEVICES ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES
ulimit -c 0
aborted=134

run 0 devices
shows '^0: AMD Instinct MI250X \(emulated\), gfx90a:sramecc\+:xnack-, bus 1$'
lacks '^1:'
LOCKSTEP_DEVICES=4 ROCR_VISIBLE_DEVICES=3,1,9,0 run 0 devices
shows '^0: .* bus 4$'
shows '^1: .* bus 2$'
lacks '^2:'
ROCR_VISIBLE_DEVICES=-1 run 3 devices
shows 'NoDevice'
LOCKSTEP_DEVICES=65 run 1 devices
shows "LOCKSTEP_DEVICES takes a number of devices from 1 to 64, not '65'"

LOCKSTEP_DEVICES=2 run 0 printf
diff <(sort <<<"$output") <(printf '%s\n' finished "device "{0,1}", block "{0..99}", thread "{5,69}": half 0.50" | sort)

run 5 early_exit
lacks .

run $aborted false_assertion
output=$(tr '\n' ' ' <<<"$output")
shows 'threadIdx.x < limit.* failed.*lockstep emulator: .*insist\(unsigned int\).*s_trap'

for scenario in true_assertion last_word last_managed_word pinned; do
  run 0 $scenario
  shows '^finished$'
done
for scenario in past_the_end before_the_start past_managed freed freed_managed unpinned no_peer_access; do
  LOCKSTEP_DEVICES=2 run $aborted $scenario
  shows '^lockstep emulator: .*store\(int\*, int\).*_store_dword'
  lacks finished
done
