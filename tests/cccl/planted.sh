#!/usr/bin/env bash
# Usage: planted.sh COMPILER [FLAG...]
# --check finds each fault of planted.cu, and gives the program's own line where there is one.
set -euo pipefail
source_file=$(realpath "$(dirname "$0")/planted.cu")
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"

succeeds "$1" --check "${@:2}" "$source_file" -o planted
succeeds ./planted none

# finds FAULT KIND [COMMENT]: the comment marks the line.
finds() {
  fails ./planted "$1"
  says "lockstep: error [$2]"
  if (($# > 2)); then shows "at .*planted.cu:$(grep -n "// $3" "$source_file" | cut -d: -f1),"; fi
}
finds racing_functor race "In the functor"
finds stray_predicate out-of-bounds "In the predicate"
finds long_range out-of-bounds
says "just past the end of 20000 bytes"
finds unwritten_range uninitialised
finds overlapping_ranges race
finds storage_used_twice race "In the kernel"
