#!/usr/bin/env bash
# Usage: program.sh COMPILER VERSION NAME [FLAG...]
# NAME.cu builds with no warning and succeeds. It prints NAME.VERSION.expected, or else NAME.expected, or else nothing.
set -euo pipefail
sources=$(realpath "$(dirname "$0")")
# shellcheck source=tests/driver/expect.sh
source "$sources/../driver/expect.sh"
compiler=$1 version=$2 name=$3

succeeds "$compiler" -O2 -std=c++17 -Xcompiler -Wall,-Wextra "${@:4}" "$sources/$name.cu" -o program
[[ -z $output ]] || fail "the compiler warns"
succeeds ./program
expected=""
for file in "$sources/$name"{,".$version"}.expected; do
  if [[ -f $file ]]; then expected=$(<"$file"); fi
done
[[ $output == "$expected" ]] || fail "it should have printed:"$'\n'"$expected"
