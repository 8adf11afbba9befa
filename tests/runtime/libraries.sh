#!/usr/bin/env bash
# Usage: libraries.sh LOCKSTEP_CC
# A program and all its libraries share one runtime, however they are loaded.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"
compiler=$1 sources=$repository/tests/runtime/plugins

succeeds "$compiler" "$sources/program.cu" -ldl -o program
succeeds "$compiler" "$sources/unloading.cu" -ldl -o unloading
succeeds cc "$sources/host.c" -ldl -o host
for visibility in default hidden; do
  succeeds "$compiler" -shared -Xcompiler -fPIC,-fvisibility=$visibility "$sources/plugin.cu" -o plugin.so
  libraries=(./"$visibility"{1..100}.so)
  for library in "${libraries[@]}"; do cp plugin.so "$library"; done

  succeeds ./program ./plugin.so
  says "status 0, value 1001"
  succeeds ./unloading ./plugin.so
  says "status 0, value 10"
  succeeds ./host ./plugin.so "${libraries[0]}" ./plugin.so "${libraries[@]}"
  says "status 0, value 103"
  if command -v python3 >/dev/null; then
    succeeds python3 "$sources/host.py" "${libraries[@]}"
    says "status 0, value 100"
  fi
done
