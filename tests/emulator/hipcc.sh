#!/usr/bin/env bash
# Usage: hipcc.sh HIPCC EMULATOR
# The scenarios again, built with nothing of Lockstep's.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

HIP_PLATFORM=amd "$1" -O2 -std=c++17 --offload-arch=gfx90a "$here/scenarios.cu" -o "$work/scenarios"
bash "$here/scenarios.sh" "$work/scenarios" "$2"
