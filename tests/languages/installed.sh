#!/usr/bin/env bash
# Usage: installed.sh PREFIX CMAKE
# A project in C alone finds lockstep::c in a moved install, which exports just the functions that its header declares.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"
prefix=$1 cmake=$2 project=$repository/examples/languages

succeeds env -u LD_PRELOAD "$cmake" -S "$project" -B build "-DCMAKE_PREFIX_PATH=$prefix"
succeeds env -u LD_PRELOAD "$cmake" --build build
build/digest | diff "$project/digest.expected" -

diff <(cc -E -P "-I$prefix/include" - <<<"#include <lockstep/lockstep.h>" | grep -oP 'lks_\w+(?=\()' | sort) \
  <(nm -D --defined-only "$prefix/lib/liblockstep_c.so" | awk '$2 ~ /[TW]/ { print $3 }' | sort)
