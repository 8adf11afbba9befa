#!/usr/bin/env bash
# Usage: compiled.sh NVCC COMPILED
# Modules that nvcc has written give the results of their source.
set -euo pipefail
tests=$(realpath "$(dirname "$0")")
# shellcheck source=tests/driver/expect.sh
source "$tests/../driver/expect.sh"

if [[ ! -x $1 || $("$1" --version) == *lockstep* ]]; then
  echo "skipped: NVIDIA's nvcc was not found"
  exit 77
fi
succeeds "$1" -ptx "$tests/compiled_kernels.cu" -arch=sm_90 -lineinfo -o optimised.ptx
succeeds "$1" -ptx "$tests/compiled_kernels.cu" -G -rdc=true -o debugged.ptx
succeeds "$2" optimised.ptx debugged.ptx
