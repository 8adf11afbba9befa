#!/usr/bin/env bash
# Usage: both_engines.sh LOCKSTEP_CC NAME.cu
# Builds the program as a user would, for each engine. Passes if both print NAME.expected.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

for engine in simd fibers; do
  echo "--engine=$engine"
  "$1" --engine=$engine "$2" -o "$folder/program"
  bash "$(dirname "$0")/expect_output.sh" cat "${2%.cu}.expected" "$folder/program"
done
