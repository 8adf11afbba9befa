#!/usr/bin/env bash
# Usage: with_mpi.sh BUILD_FOLDER PROGRAM
set -euo pipefail
# shellcheck source=tests/mpi/ranks.sh
source "$(dirname "$0")/../../mpi/ranks.sh"

succeeds ranks 3 "$2"
for rank in 0 1 2; do says_once "rank $rank has 6"; done
