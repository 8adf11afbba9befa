#!/usr/bin/env bash
# Usage: example.sh MY_CASES LOCKSTEP
# Every command on the example, whose result files the `lockstep` tool must read too.
set -euo pipefail
repository=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/tool/expect.sh
source "$repository/tests/tool/expect.sh"

run 0 devices
shows '^Device 0: .'
# Built with --fmad=false, it has these digests on every backend.
run 0 verify --json verify.json
shows '^my/saxpy/f32 +passed +1e07cd78bae65bfe '
shows '^my/reverse/i32 +passed +51fe65a0b9224fa1 '
if can_bench; then
  run 0 bench reverse --size 2^16 --no-peaks --json bench.json
  shows '^my/reverse/i32 +passed +2\^16 .* GB/s'
  run 0 compare verify.json bench.json
  shows '1 identical'
  tool=$2 run 0 compare verify.json bench.json
  shows '1 identical'
fi

output=$(grep -E '"(compiler|flags)"' verify.json)
shows '"compiler": ".*(nvcc|[Cc]lang|g\+\+) .*[0-9]+\.[0-9]+'
shows '"flags": ".*(--fmad=false|-ffp-contract=off)'
lacks '"flags": ".*(/|-Wall)'

# The manual's code is the example's.
awk '/^```/ { inside = $0 == "```cpp"; next } inside' "$repository/docs/cases.md" >documented
if output=$(grep -vxFf "$repository/examples/cases/my_cases.cu" documented); then fail "docs/cases.md has other code"; fi
