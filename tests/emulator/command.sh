#!/usr/bin/env bash
# Usage: command.sh LOCKSTEP SCENARIOS
# `lockstep emulate`, and what the other commands make of an emulated device.
set -euo pipefail
# shellcheck source=tests/tool/expect.sh
source "$(dirname "$0")/../tool/expect.sh"
unset LOCKSTEP_DEVICES ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES

run 0 emulate --devices 2 "$2" devices
shows '^1: .*\(emulated\)'
lacks '^2:'
# shellcheck disable=SC2016 # The inner shell expands it.
run 42 emulate sh -c 'echo "$@" && exit 42' sh --devices 'two words' --help verify
shows '^--devices two words --help verify$'

run 2 emulate
shows 'emulate needs a program'
run 2 emulate ./absent
shows "cannot run './absent': No such file"
run 2 emulate --devices 0 true
shows "--devices is '0'; give a whole number from 1 to 64"
run 2 emulate --device=2 true
shows '--device=2'

run 0 emulate lockstep devices
shows '^Device 0: .*\(emulated\)$'
run 0 emulate lockstep verify library/add/i32 --json result.json
shows '^hip, .*\(emulated\)'
grep -q '"name": ".*(emulated)"' result.json || fail "the result file does not say that it was emulated"
for format in html markdown csv; do
  run 0 compare --$format - result.json
  shows emulated
done
run 2 emulate lockstep bench library/add/i32 --size 9 --json bench.json
shows 'bench refuses an emulated device'
[[ ! -e bench.json ]] || fail "bench wrote a file"

# An install may lie anywhere, though LD_PRELOAD splits its value at spaces and colons.
mkdir -p 'an: install'/{bin,lib/lockstep}
cp "$tool" 'an: install/bin'
tool='an: install/bin/lockstep'
run 2 emulate true
shows 'the emulator, .* is missing'
cp -r "$(dirname "$1")/../lib/lockstep/emulator" 'an: install/lib/lockstep'
run 0 emulate bash -c "'$2' devices && true"
shows '^0: .*\(emulated\)'
