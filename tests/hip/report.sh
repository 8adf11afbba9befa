#!/usr/bin/env bash
# Usage: report.sh BUILD_FOLDER
# scripts/amd-report, on one case of verify and one recorded case.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"

build=$1
report() { "$repository/scripts/amd-report" --build "$build" --no-build "$@"; }

succeeds report --output good.txt --tests '^case_runtime_last_error$' library/fill/f32
if "$build/bin/lockstep" devices | grep -q '(emulated)'; then device=EMULATED; else device='a real GPU'; fi
succeeds cat good.txt
says "The device is $device"
says "library/fill/f32"
shows 'case_runtime_last_error \.* +Passed'
shows "^HIP's headers: [5-9]\.[0-9]"
says "Test project BUILD"
! grep -wF -e "$repository" -e "$(id -un)" -e "$(uname -n)" good.txt || fail "the report tells who made it"

fails report --output bad.txt --tests '^case_runtime_last_error$' no/such/case
succeeds cat bad.txt
shows '^verify: +FAILED'
shows '^cases: +passed'

fails report --output missing/report.txt
says "cannot write 'missing/report.txt'"
fails report --build . --output none.txt
says "is not a build of the hip backend"
[[ $(echo ./*.txt*) == './bad.txt ./good.txt' ]] || fail "other files are left: $(ls)"
