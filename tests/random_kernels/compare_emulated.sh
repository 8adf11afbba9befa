#!/usr/bin/env bash
# Usage: compare_emulated.sh OMP_BUILD HIP_BUILD FIRST_SEED COUNT
# Builds random kernels for the CPU's fibers and for gfx90a, a batch at a time, and fails if the emulator prints other digests.
set -euo pipefail
omp=$1 hip=$2 first=$3 count=$4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
flags=(--fmad=false -w -I "$(dirname "$0")" "$work/kernels.cu")
batch=50
status=0

for ((seed = first; seed < first + count; seed += batch)); do
  "$omp/tests/random_kernels/random_kernels" "$seed" $((first + count - seed < batch ? first + count - seed : batch)) >"$work/kernels.cu"
  "$omp/bin/lockstep-cc" "${flags[@]}" --engine=fibers -G -o "$work/on_cpu"
  "$work/on_cpu" >"$work/cpu.txt"
  "$hip/bin/lockstep-cc" "${flags[@]}" --offload-arch=gfx90a -o "$work/on_amd"
  "$hip/bin/lockstep" emulate "$work/on_amd" >"$work/amd.txt" || status=1
  diff "$work/cpu.txt" "$work/amd.txt" || status=1
done
((status == 0)) && echo "$count kernels gave the CPU's bits"
