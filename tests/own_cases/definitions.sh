#!/usr/bin/env bash
# Usage: definitions.sh MISTAKEN
# A mistake in a definition fails its case, and the others still run.
set -euo pipefail
# shellcheck source=tests/tool/expect.sh
source "$(dirname "$0")/../tool/expect.sh"

run 0 verify --json right.json
shows '^2 cases: 2 passed$'
# No file of this program went through lockstep-cc.
output=$(<right.json)
shows '"compiler": "unknown"'
shows '"flags": "unknown"'

while read -r mistake message; do
  MISTAKE=$mistake run 1 verify
  shows "^  size 1: $message"
  shows '^2 cases: 0 passed, 2 FAILED$'
done <<'END'
wrong y\[0\] is 8, expected 7
throw the definition failed: no mesh file
throw_number the definition threw something that is not a std::exception
no_output the case has no output
no_run the case sets no run
no_expectation y has 0 expectations
empty_expectation the expectation of y is empty
foreign_array an expectation is for an array that this trial did not make
END

MISTAKE=run_throws_number run 2 verify
shows 'a case threw something that is not a std::exception'
if can_bench; then
  MISTAKE=peer_name run 1 bench --size 1
  shows 'peer 1 of 1 has no name'
  MISTAKE=timed_size run 2 bench --size 1
  shows "the timed_size of 'first' failed: too small"
fi
