#!/usr/bin/env bash
# `devices`, `verify` and `bench` from end to end. The second argument is 1 if the build has peers.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=/dev/null
source "$here/expect.sh"

run 0 devices
shows '^Device 0: .'
shows '^  Warp size +32$'
shows '^  Peer access '

# Every backend, compiler and machine must give these digests.
run 0 verify library/ --json all.json
awk '$2 == "passed" { print $1, $3 }' <<<"${output:?}" | diff "$here/library_digests.txt" - || fail "other bits"
lacks $'\r'

run 0 verify sum/f32 triad/i32 --json some.json
run 0 compare all.json some.json
shows '2 identical'
run 0 verify sum/f32 --seed 5 --json seed.json
run 1 compare some.json seed.json
shows 'incomparable'

if can_bench; then
  run 0 bench sum/f32 triad/i32 --size 100003 --json bench.json
  shows '^library/sum/f32 +passed +100003 +[0-9.]+ [um]?s \+-[0-9.]+% +[0-9.]+ GB/s, [0-9.]+ GFLOP/s'
  shows '^Measured peaks: memory [0-9.]+ .B/s, f32 [0-9.]+ .FLOP/s, f64 [0-9.]+ .FLOP/s'
  if [[ $2 == 1 ]]; then shows '^library/triad/i32 .* [0-9.]+ of .* GB/s\)$'; fi
  run 0 compare --exact some.json bench.json
  shows 'time at 100003 +- +[0-9.]+ '
  run 0 compare --csv - bench.json
  shows '^library/sum/f32,passed,.*,400012,100003,[^,]+,[^,]+,(memory|f32),[0-9]'
  shows '^library/triad/i32,passed,.*,1200036,,[^,]+,,memory,[0-9]'
  grep -Eq '"processors": [1-9]' bench.json || fail "the machine is not described"

  # Sizes come from the least up and once each, also where two lengths stand for one side.
  run 0 bench --size 20000,5 --size 20000 axpy/f64 gemm/f64 --sweep --no-peers --no-peaks --json sweep.json
  [[ $(awk '$2 == "passed" { printf "%s ", $3 }' <<<"$output") == '5 4096 16384 20000 32 96 160 ' ]] || fail "other sizes"
  lacks 'peaks'
  output=$(grep -E '"(arithmetic|peaks)"' sweep.json | uniq -c)
  shows '^ +4 +"arithmetic": "f64"$'
  shows '^ +3 +"arithmetic": "f64_matrix"$'
  lacks 'peaks'

  run 0 bench runtime/launch
  shows '^runtime/launch +passed +64 '
  run 1 bench library/fill/f64 --size 2^40,9 --no-peers
  shows '^library/fill/f64 +passed +9 '
  shows 'size 1099511627776'
fi

# A file is replaced whole, through a link, or not at all.
ln -s seed.json link.json
run 0 verify sum/f32 triad/i32 --json link.json
run 0 compare --exact some.json seed.json
# ROCm cannot start under a limit on the size of files, since it compiles kernels of its own.
[[ $("$1" --version) != *'(hip)' ]] || exit 0
cp seed.json before.json
if output=$(trap '' XFSZ && ulimit -f 1 && "$1" verify /i32 --json seed.json 2>&1); then fail "a full disk passed"; fi
shows "cannot write 'seed.json'"
cmp before.json seed.json
[[ -z $(find . -name '.lockstep*') ]] || fail "a draft was left behind"
