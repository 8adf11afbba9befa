#!/usr/bin/env bash
# Usage: nvidia_flags.sh LOCKSTEP_CC NVCC
# Each flag in nvcc's help is in lockstep-cc's table, and is taken with its value or refused with a reason, by both names.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"
compiler=$1 nvcc=$2

"$nvcc" --help | sed -nE 's/^(--[^ ]+) .*\((-[^ ]+)\) *$/\1 \2/p' >flags
(($(wc -l <flags) > 100)) || fail "nvcc's help was not understood"
table=$("$compiler" --help)
touch empty
declare -A values=([-x]=cu [-std]=c++17 [-m]=64 [-arch]=sm_80 [-gencode]="arch=compute_80,code=sm_80" [-rdc]=true
  [-fmad]=true [-default-stream]=legacy [-Werror]=reorder)

while read -r long short; do
  row=$(grep -E -- "^  $long( VALUE)? \($short\)" <<<"$table") || fail "the table lacks $long ($short)"
  value=()
  if [[ $row == *' VALUE '* ]]; then value=("${values[$short]:-empty}"); fi
  for name in "$long" "$short"; do
    if [[ $row == *'): '* ]]; then
      fails "$compiler" -dryrun "$name" "${value[@]}" a.cu
      says "'$name' is not offered on hip and omp: ${row#*): }"
    else
      succeeds "$compiler" -dryrun "$name" "${value[@]}" a.cu
    fi
  done
done <flags
