#!/usr/bin/env bash
# Usage: costs.sh BUILD_FOLDER
# Plain kernels must not pay for CUDA's meaning: they take no more instructions, registers or scratch than by hipcc.
set -euo pipefail
if ! command -v hipcc >/dev/null; then
  echo "skipped: there is no hipcc"
  exit 77
fi
table=$("$(dirname "$0")/../../benchmarks/amd-code" "$1")
echo "$table"
tail -n 1 <<<"$table" | awk '{ exit !($1 >= 30 && $3 <= 1.05 && $4 <= 1.05 && $5 <= $6) }'
