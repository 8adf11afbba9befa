#!/usr/bin/env bash
# planted.sh PROGRAM [NAME...]: PROGRAM, built from this folder with --check, reports each bug and none of the twins.
# LOCKSTEP_TEST_EXCEPT is a pattern of cases to leave out.
# The expectations are trailing comments in the sources:
#   // finds NAME: KIND         a report of that kind has this line as an "at" or "and at" line
#   // finds NAME: KIND, once   and the run has no other report
#   // allocates NAME           a report has this line in its "in" line
set -euo pipefail
ulimit -c 0

program=$1
shift
sources=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Lines of "NAME FILE:LINE KIND [once]", where an allocation's kind is "allocation".
marks=$(grep -HnE '// (finds|allocates) ' "$sources"/*.cu | sed -E '
  s|^[^:]*/||
  s|^([^:]+:[0-9]+):.*// finds ([a-z0-9_]+): ([a-z-]+),?( once)?$|\2 \1 \3\4|
  s|^([^:]+:[0-9]+):.*// allocates ([a-z0-9_]+)$|\2 \1 allocation|')

complain() { problems+="  $1"$'\n'; }

# run NAME bug|twin: sets $status, and leaves standard error in $work/bug or $work/twin.
run() {
  status=0
  timeout -k 5 60 "$program" "$1" "$2" >/dev/null 2>"$work/$2" || status=$?
  [[ $status != 124 && $status != 137 ]] || complain "the $2 did not end"
}

# check_report NAME TEXT: one report has its parts. Adds its lines to $found, as " KIND@FILE:LINE ".
check_report() {
  local name=$1 text=$2 heading='^lockstep: (error|warning) \[([a-z-]+)\]'
  [[ $text =~ $heading ]] || return 0
  local severity=${BASH_REMATCH[1]} kind=${BASH_REMATCH[2]} expected_severity=error
  local row=$'[^\n]*' triple='\([0-9]+, [0-9]+, [0-9]+\)' at=$'\n  at ' and_at=$'\n  and at '
  local thread="block $triple, thread $triple" place=$'([^\n]*/)?([a-z_]+\\.[a-z]+:[0-9]+)'
  needs() { [[ $text =~ $1 ]] || complain "a report of $kind lacks $2"; }

  [[ $expected == *" $kind@"* ]] || complain "a report is of the kind $kind"
  [[ $kind != leak && $kind != launch-error ]] || expected_severity=warning
  [[ $severity == "$expected_severity" ]] || complain "$kind is reported as: $severity"

  if [[ $text =~ $at$place ]]; then
    found+=" $kind@${BASH_REMATCH[2]} "
    [[ $expected == *" $kind@${BASH_REMATCH[2]} "* ]] || complain "$kind is reported at unmarked ${BASH_REMATCH[2]}"
  else
    complain "a report of $kind lacks a file and line"
  fi
  if [[ $text =~ $and_at$place ]]; then found+=" $kind@${BASH_REMATCH[2]} "; fi

  needs $'\n  fix: [^\n]' "a fix"
  case $kind in
    device-pointer | leak | launch-error) ;;
    *) needs "$at$row, (kernel '$row$name$row', $thread|on the host)" "the kernel, block and thread" ;;
  esac
  case $kind in race | barrier) needs "$and_at$place, $row$thread" "the other line, block and thread" ;; esac
  case $kind in
    out-of-bounds | misaligned | use-after-free | uninitialised | race | device-pointer | peer-access)
      needs $'\n  in [^\n]' "the allocation"
      ;;
  esac
}

check_bug() {
  local name=$1 own place kind once line report="" count=0 errors=false expected="" found=""
  own=$(grep "^$name " <<<"$marks") || true
  while read -r _ place kind _; do
    case $kind in
      "" | allocation) continue ;;
      leak | launch-error) ;;
      *) errors=true ;;
    esac
    expected+=" $kind@$place "
  done <<<"$own"
  if [[ -z $expected ]]; then
    complain "no line is marked with: // finds $name: KIND"
    return
  fi

  run "$name" bug
  if $errors && ((status == 0)); then complain "the bug exits with 0"; fi
  if ! $errors && ((status != 0)); then complain "the bug exits with $status after a mere warning"; fi

  while IFS= read -r line; do
    if [[ $line == "lockstep: "* ]]; then
      check_report "$name" "$report"
      report=""
    fi
    if [[ $line == "lockstep: error ["* || $line == "lockstep: warning ["* ]]; then count=$((count + 1)); fi
    report+=$line$'\n'
  done <"$work/bug"
  check_report "$name" "$report"

  while read -r _ place kind once; do
    if [[ $kind == allocation ]]; then
      grep -Eq "^  in (.*[^a-z_])?$place([^0-9]|\$)" "$work/bug" || complain "no report names the allocation at $place"
    elif [[ $found != *" $kind@$place "* ]]; then
      complain "no report of $kind at $place"
    fi
    [[ -z $once ]] || ((count == 1)) || complain "$count reports, where one was expected"
  done <<<"$own"
}

check_twin() {
  run "$1" twin
  ((status == 0)) || complain "the twin exits with $status"
  [[ ! -s $work/twin ]] || complain "the twin writes to standard error"
}

listed=$("$program" --list)
while read -r name _; do
  grep -qxF -- "$name" <<<"$listed" || {
    echo "a mark names no case that the program lists: $name" >&2
    exit 1
  }
done < <(cut -d' ' -f1 <<<"$marks" | sort -u)

names=("$@")
(($# > 0)) || mapfile -t names < <(grep -vE "${LOCKSTEP_TEST_EXCEPT:-^$}" <<<"$listed")
failures=0
for name in "${names[@]}"; do
  problems=""
  : >"$work/bug"
  check_bug "$name"
  check_twin "$name"
  [[ -n $problems ]] || continue
  failures=$((failures + 1))
  printf 'FAILED %s\n%s' "$name" "$problems"
  for side in bug twin; do sed -n "1,30s/^/    $side| /p" "$work/$side"; done
done
echo "$((${#names[@]} - failures)) of ${#names[@]} cases pass"
((failures == 0))
