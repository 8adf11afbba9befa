#!/usr/bin/env bash
# Usage: imports.sh LIBAMDHIP64 EMULATOR
# The emulator has every function that HIP takes from the HSA runtime, and brings no LLVM or C++ library into a process.
set -euo pipefail
# shellcheck source=tests/tool/expect.sh
source "$(dirname "$0")/../tool/expect.sh"

names() { nm -D "$@" | grep -o 'hsa_.*' | sed 's/@@/@/' | sort; }
names --undefined-only "$1" >imported
names --defined-only "$2" >offered
output=$(comm -23 imported offered)
lacks .

output=$(readelf -d "$2")
shows 'SONAME.*libhsa-runtime64\.so\.1\]'
lacks 'NEEDED.*(comgr|LLVM|c\+\+)'
