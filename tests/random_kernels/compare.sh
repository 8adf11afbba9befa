#!/usr/bin/env bash
# Usage: compare.sh GENERATOR LOCKSTEP_CC FIRST_SEED COUNT [FLAG...]
# Builds random kernels for both engines, a batch at a time, and fails if they print different digests.
# LOCKSTEP_EMULATOR is a command to run them under.
set -euo pipefail
generator=$1 compiler=$2 first=$3 count=$4
shift 4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
flags=(--fmad=false -w -I "$(dirname "$0")")
read -ra emulator <<<"${LOCKSTEP_EMULATOR:-}"
batch=50
status=0

for ((seed = first; seed < first + count; seed += batch)); do
  "$generator" "$seed" $((first + count - seed < batch ? first + count - seed : batch)) >"$work/kernels.cu"
  # Unoptimised, the fiber engine is as plain a reference as there is.
  "$compiler" "${flags[@]}" --engine=fibers -G "$work/kernels.cu" -o "$work/fibers"
  "${emulator[@]}" "$work/fibers" >"$work/fibers.txt"
  if ! "$compiler" "${flags[@]}" --engine=simd --explain "$@" "$work/kernels.cu" -o "$work/simd" 2>"$work/log"; then
    echo "The batch from seed $seed does not compile:"
    tail -n 60 "$work/log"
    status=1
    continue
  fi
  grep -c ": vectorised$" "$work/log" >>"$work/vectorised"
  "${emulator[@]}" "$work/simd" >"$work/simd.txt" || status=1
  diff "$work/fibers.txt" "$work/simd.txt" || status=1
done

vectorised=$(awk '{ sum += $1 } END { print sum }' "$work/vectorised")
echo "$count kernels, $vectorised of them vectorised"
# Two runs on fibers would agree for nothing.
((status == 0 && 10 * vectorised >= 8 * count))
