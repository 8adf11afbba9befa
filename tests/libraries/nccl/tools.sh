#!/usr/bin/env bash
# Usage: tools.sh BUILD_FOLDER
# What --check and --record see of NCCL's calls.
set -euo pipefail
compiler=$(realpath "$1")/bin/lockstep-cc
program=$(realpath "$(dirname "$0")")/program.cu
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../../driver/expect.sh"
export LOCKSTEP_DEVICES=3

succeeds "$compiler" -O0 --check "$program" -lnccl -o checked
for mode in groups threads; do
  succeeds timeout 60 ./checked $mode
  says "the sum is 6"
done
fails timeout 60 ./checked short
says "write of memory outside the allocation through 'recvbuff'"
says ncclAllGather
fails timeout 60 ./checked unwritten
says "through 'sendbuff'"
says ncclBcast

succeeds "$compiler" -O0 --record "$program" -lnccl -o recorded
for mode in groups threads; do
  LOCKSTEP_RECORD=$mode.json succeeds timeout 60 ./recorded $mode
  says "the sum is 6"
  for call in ncclBcast ncclAllReduce ncclAllGather; do
    (($(grep -o "\"$call\"" $mode.json | wc -l) == 3)) || fail "$mode.json lacks $call for some device"
  done
done
