#!/usr/bin/env bash
# Usage: heat.sh BUILD_FOLDER
# lockstep-heat: the digests that every backend must give on any number of ranks, its check, picture and refusals.
set -euo pipefail
# shellcheck source=tests/mpi/ranks.sh
source "$(dirname "$0")/ranks.sh"

has_digest() { [[ $(grep -v '^\[' <<<"$output" | tail -n 1) == "digest $1" ]] || fail "the last line is not: digest $1"; }

# Neither size, nor its inner rows, divides by 2, 3 or 5.
for count in 1 2 3 5; do
  succeeds ranks $count "$heat" --size 259 --steps 60 --picture $count.png
  has_digest 84a808cec7a0849f
  cmp 1.png $count.png
  LOCKSTEP_MPI_GPU_AWARE=0 succeeds ranks $count "$heat" --size 1033 --steps 11
  says "through pinned memory"
  has_digest 8588c00e5e1979c7
done
if [[ -n ${LOCKSTEP_TEST_IS_EMULATED-} ]]; then shows '^rate not measured'; else shows '^rate [0-9.e+]+ Mcell/s'; fi
[[ $(cksum <1.png) == "1739185687 69478" ]] || fail "the picture has changed"

# A row a rank, until nothing but the steady state is left; and no launcher.
succeeds ranks 5 "$heat" --size 7 --steps 600
has_digest 24b5145e44a768f2
succeeds "$heat" --size 7 --steps 600
has_digest 24b5145e44a768f2

# Half the spacing, at the same time, gives a quarter of the error. The bound is within a tenth of the error.
errors=""
for problem in "--size 65 --steps 50" "--size 129 --steps 200"; do
  # shellcheck disable=SC2086 # Several words.
  succeeds ranks 1 "$heat" $problem
  errors+=$(awk '/equation/ { printf "%g %g ", $2, $4 }' <<<"$output")
done
awk '{ exit !($1 / $3 > 3.9 && $1 / $3 < 4.1 && $4 < 1.1 * $3) }' <<<"$errors" || fail "errors and bounds: $errors"

# One value of a halo, off by 1e-11, fails the check.
fails ranks 2 env LOCKSTEP_MPI_GPU_AWARE=0 LD_PRELOAD="$build/tests/mpi/libmpi_bad_network.so ${LD_PRELOAD-}" "$heat" --size 99 --steps 5
says_once "the check failed"
[[ $output != *digest* ]] || fail "a wrong field has a digest"

refuses() {
  fails ranks "$1" "$heat" "${@:3}"
  says_once "$2"
}
refuses 3 "--size is '-5', but must be a whole number from 3" --size -5
refuses 3 "--size 4 is too small for 3 ranks" --size 4
refuses 2 "use a smaller size" --size 4000000
refuses 2 "cannot write 'missing/field.png'" --steps 1000000000 --picture missing/field.png
refuses 1 "--steps is '1e3'" --steps 1e3
refuses 1 "--steps needs a value" --steps
refuses 1 "there is no option '100'" 100
fails ranks 1 "$heat" --steps 1 : -n 1 "$heat" --steps 2
says "is at --size 1024 --steps 2"
succeeds ranks 2 "$heat" --help
says_once Usage:
