#!/usr/bin/env bash
# Usage: cache.sh LOCKSTEP_CC LOADER
# An entry that is compiled again is a new file, and so has another inode than a second name of the old one.
set -euo pipefail
cc=$1 loader=$2
sources=$(realpath "$(dirname "$0")")
# shellcheck source=tests/driver/expect.sh
source "$sources/../driver/expect.sh"
unset CUDA_CACHE_PATH CUDA_CACHE_DISABLE CUDA_CACHE_MAXSIZE
export XDG_CACHE_HOME=$PWD/cache

echo 'extern "C" __global__ void fill(int* x) { x[threadIdx.x] = 7; }' >seven.cu
succeeds "$cc" -cubin seven.cu
loads() {
  succeeds env "$@" "$loader" seven.cubin
  says "7 7 7 7"
}
entries() { find "$1" -type f | wc -l; }

# Ranks start together, with nothing in the cache.
ranks=()
for _ in 1 2 3 4; do
  loads &
  ranks+=($!)
done
for rank in "${ranks[@]}"; do wait "$rank"; done
(($(entries cache) == 1)) || fail "the ranks did not leave one entry"
entry=$(echo cache/lockstep/*)
ln "$entry" first
loads
[[ $entry -ef first ]] || fail "the module was compiled again"

printf 'damage' | dd of="$entry" bs=1 seek=5000 conv=notrunc status=none
loads
[[ ! $entry -ef first ]] || fail "the damaged entry stayed"

# Another device needs another entry, for which there is room only without the first.
touch cache/lockstep/notes
loads LOCKSTEP_AS=a100 CUDA_CACHE_MAXSIZE=$(($(stat -c %s "$entry") * 3 / 2))
[[ ! -e $entry && -e cache/lockstep/notes && $(entries cache) == 2 ]] || fail "the oldest entry alone should have gone"

mkdir chosen
loads CUDA_CACHE_PATH=chosen CUDA_CACHE_DISABLE=1
(($(entries chosen) == 0)) || fail "CUDA_CACHE_DISABLE was ignored"
loads CUDA_CACHE_PATH=chosen
(($(entries chosen) == 1)) || fail "CUDA_CACHE_PATH was ignored"
# Not even root can make a folder below a file.
loads XDG_CACHE_HOME= HOME="$PWD/seven.cu"
fails env CUDA_CACHE_MAXSIZE=1G "$loader" seven.cubin
says "CUDA_CACHE_MAXSIZE takes a number of bytes"
