#!/usr/bin/env bash
# Usage: coverage.sh NAMES OBJECT_FOLDER
# Fails if one of the named functions is used by none of the objects.
set -euo pipefail

used=$(find "$2" -name '*.o' -exec nm --undefined-only --just-symbols {} + | sort -u)
unused=$(comm -23 <(sort -u "$1") - <<<"$used")
[[ -z $unused ]] || { printf 'No test calls:\n%s\n' "$unused" && exit 1; }
