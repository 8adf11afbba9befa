#!/usr/bin/env bash
# Usage: module.sh PREFIX BACKEND
# Loading the module file does what `lockstep env` does, and unloading it undoes that.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/expect.sh"
prefix=$(realpath "$1") backend=$2

if ! tool=${LMOD_CMD:-${MODULES_CMD:-$(command -v modulecmd)}}; then
  echo "skipped: it needs Lmod or Environment Modules"
  exit 77
fi
# Sites link such files into a folder of their own. Lmod takes no space in that folder's path.
mkdir -p "$temporary/modules/lockstep"
ln -s "$prefix/share/modulefiles/lockstep/$backend" "$temporary/modules/lockstep"
export MODULEPATH=$temporary/modules LMOD_IGNORE_CACHE=1
# Lmod drops a folder that stands twice.
PATH=$(tr : "\n" <<<"$PATH" | awk '!seen[$0]++' | paste -sd:)
variables() { env | grep -E '^(CUDA\w*|PATH|\w+_PATH)=' | grep -v '^_' | sort; }

expected=$(eval "$("$prefix/bin/lockstep" env)" && variables)
eval "$("$tool" bash load "lockstep/$backend")"
succeeds diff <(echo "$expected") <(variables)
eval "$("$tool" bash unload lockstep)"
output=$(variables)
[[ $output != *"$prefix"* ]] || fail "unloading left a path"
