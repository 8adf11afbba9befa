#!/usr/bin/env bash
# Usage: guide.sh PREFIX PROGRAM
# Runs the commands of docs/porting.md that build examples/porting. PROGRAM is a script of those that run the results.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/expect.sh"
prefix=$1 program=$2

awk '/^## / { wanted = /^## With (make|CMake)$/ } /^```/ { inside = $0 == "```sh"; next } wanted && inside' \
  "$repository/docs/porting.md" >commands
rm -rf "$program.folder"
mkdir -p "$program.folder"
cp "$repository/examples/porting/"* "$program.folder"
grep -v '^\./' commands >build.sh
PATH=$prefix/bin:$PATH succeeds env -C "$program.folder" bash -e "$PWD/build.sh"

# shellcheck disable=SC2016 # The script expands it.
printf '#!/bin/sh -e\ncd "$0.folder"\n%s\n' "$(grep '^\./' commands)" >"$program"
chmod +x "$program"
