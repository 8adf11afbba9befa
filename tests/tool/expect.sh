# shellcheck shell=bash
# What the command-line tests share. Each takes the tool's path first, and works in a folder of its own.

tool=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 1
output=""

fail() {
  printf '%s\n--- the last output was:\n%s\n' "$1" "$output" >&2
  exit 1
}

# run STATUS ARGUMENTS...: runs the tool, which must exit with STATUS, and keeps all it printed in $output.
run() {
  local expected=$1 status=0
  shift
  output=$("$tool" "$@" 2>&1) || status=$?
  [[ $status == "$expected" ]] || fail "lockstep $*: exit status $status, expected $expected"
}

# shows PATTERN: a line of the last output matches the extended regular expression.
shows() { grep -Eq -- "$1" <<<"$output" || fail "no line matches: $1"; }

# `bench` refuses an emulated device.
can_bench() { [[ -z ${LOCKSTEP_TEST_IS_EMULATED-} ]]; }

lacks() { if grep -Eq -- "$1" <<<"$output"; then fail "a line matches: $1"; fi; }
