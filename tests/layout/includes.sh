#!/usr/bin/env bash
# Usage: includes.sh SOURCE_FOLDER
# Fails if a file includes a header from a folder that stands above its own in docs/architecture.md.
set -euo pipefail
cd "$1"

layers=(tools libraries mpi kernels core checker backends compiler emulator)
declare -A depth
for i in "${!layers[@]}"; do depth[${layers[i]}]=$i; done

checked=0 status=0
while IFS=: read -r file header; do
  for candidate in "${file%/*}/$header" "$header" {tools/lockstep,mpi,kernels,core}/include/"$header"; do
    [[ -f $candidate ]] || continue
    [[ $candidate != *../* ]] || candidate=$(realpath --relative-to=. "$candidate")
    checked=$((checked + 1))
    if ((${depth[${candidate%%/*}]:--1} < ${depth[${file%%/*}]})); then
      echo "$file includes $candidate"
      status=1
    fi
    break
  done
done < <(grep -rE '^ *# *include +["<]' "${layers[@]}" | sed -E 's/: *# *include +["<]([^">]*).*/:\1/')

echo "$checked includes checked"
((status == 0 && checked > 500))
