#!/usr/bin/env bash
# Usage: checked.sh LOCKSTEP_CC
# --check finds faults in PTX's accesses, and nothing in correct uses of its barriers, fences and atomic operations.
set -euo pipefail
tests=$(realpath "$(dirname "$0")")
# shellcheck source=tests/driver/expect.sh
source "$tests/../driver/expect.sh"
compiler=$1

for name in memory threads waiting; do
  succeeds "$compiler" --check "$tests/$name.cu" -o "$name"
  succeeds "./$name"
  [[ $(grep -v '^lockstep: --check found' <<<"$output") == "$(<"$tests/$name.expected")" ]] || fail "$name differs"
done

succeeds "$compiler" --check "$tests/faults.cu" -o faults
succeeds ./faults 0
count=0
while read -r line fault kind; do
  fails ./faults "$fault"
  shows "error \[[a-z-]*$kind"
  shows "faults.cu:$line\b"
  count=$((count + 1))
done < <(grep -nE '// [0-9] [a-z]+$' "$tests/faults.cu" | sed -E 's|:.*//||')
((count == 6)) || fail "it tried $count faults"
