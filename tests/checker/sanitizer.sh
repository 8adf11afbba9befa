#!/usr/bin/env bash
# sanitizer.sh PROGRAM [FOLDER]: which of compute-sanitizer's tools report each planted bug. PROGRAM is built from this
# folder with `nvcc -lineinfo`, and needs a GPU. FOLDER keeps the tools' output.
set -euo pipefail
ulimit -c 0

if ! command -v compute-sanitizer >/dev/null; then
  echo "skipped: compute-sanitizer is not on the PATH"
  exit 77
fi

program=$(realpath "$1")
sources=$(dirname "$0")
tools=(memcheck racecheck initcheck synccheck)
if (($# > 1)); then
  logs=$2
  mkdir -p "$logs"
else
  logs=$(mktemp -d)
  trap 'rm -rf "$logs"' EXIT
fi

# run_tool PROGRAM FOLDER NAME TOOL
run_tool() {
  local options=(--tool "$4") status=0
  [[ $4 != memcheck ]] || options+=(--leak-check full)
  timeout -k 2 10 compute-sanitizer "${options[@]}" "$1" "$3" bug --reset >"$2/$3.$4" 2>&1 || status=$?
  [[ $status != 124 && $status != 137 ]] || printf '\ntimed out\n' >>"$2/$3.$4"
}
export -f run_tool

kind_of() {
  local kinds
  kinds=$(grep -ohE "// finds $1: [a-z-]+" "$sources"/*.cu | sed 's/.*: //' | sort -u)
  if [[ $kinds == *$'\n'* ]]; then echo several; else echo "$kinds"; fi
}

# finding TOOL KIND: the pattern of a report. Failed calls and leaks follow any crash, so they count only where they are
# the bug.
finding() {
  case $1/$2 in
    memcheck/leak) echo 'Leaked [0-9]' ;;
    memcheck/launch-error) echo 'Program hit' ;;
    memcheck/*) echo 'Invalid |[Mm]isaligned (sh|ad|Sh|Ad)|Out-of-range|Illegal |Malloc/Free|Use-after-free' ;;
    racecheck/*) echo 'Race reported|hazard detected' ;;
    initcheck/*) echo 'Uninitialized' ;;
    synccheck/*) echo 'Barrier error' ;;
  esac
}

listed=$("$program" --list)
mapfile -t names <<<"$listed"
for name in "${names[@]}"; do
  for tool in "${tools[@]}"; do echo "$name $tool"; done
done | xargs -P 8 -n 2 bash -c 'run_tool "$@"' run_tool "$program" "$logs"

declare -A counts
count() {
  counts[$1/$2]=$((${counts[$1/$2]:-0} + 1))
  counts[total/$2]=$((${counts[total/$2]:-0} + 1))
}

kinds=()
for name in "${names[@]}"; do
  kind=$(kind_of "$name")
  [[ -n ${counts[$kind/cases]:-} ]] || kinds+=("$kind")
  count "$kind" cases
  reported="" notes=""
  for tool in "${tools[@]}"; do
    log=$logs/$name.$tool
    if grep -Eq "^=+ .*($(finding "$tool" "$kind"))" "$log"; then
      reported+=" $tool"
      count "$kind" "$tool"
    elif grep -qx 'timed out' "$log"; then
      notes+=" ($tool timed out)"
    elif ! grep -q ' SUMMARY: ' "$log"; then
      notes+=" ($tool gave no summary)"
    fi
  done
  [[ -z $reported ]] || count "$kind" any
  printf '%-26s %-15s%s%s\n' "$name" "$kind" "${reported:- none}" "$notes"
done

columns=(cases "${tools[@]}" any)
printf '\n%-15s' kind
printf ' %9s' "${columns[@]}"
for kind in "${kinds[@]}" total; do
  printf '\n%-15s' "$kind"
  for column in "${columns[@]}"; do printf ' %9d' "${counts[$kind/$column]:-0}"; done
done
echo
