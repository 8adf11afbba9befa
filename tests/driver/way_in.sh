#!/usr/bin/env bash
# Usage: way_in.sh PREFIX BACKEND
# After `lockstep env`, what builds ask of nvcc and nvidia-smi gets an answer in the form that they read.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/expect.sh"
prefix=$(realpath "$1") backend=$2
eval "$("$prefix/bin/lockstep" env)"

for root in "$CUDA_HOME" "$CUDA_ROOT" "$(dirname "$(dirname "$(readlink -f "$(command -v nvcc)")")")"; do
  [[ $root == "$prefix/lib/lockstep/toolkit" ]] || fail "the toolkit is taken to be $root"
done

printf '#include <cuda_runtime.h>\nCUDART_VERSION\n' >version.c
number=$(cc -E -P version.c | tail -1)
release=$((number / 1000)).$((number % 1000 / 10))
for compiler in lockstep-cc nvcc; do
  succeeds $compiler --version
  [[ $(grep release <<<"$output" | awk '{ print $5, $6 }') == "$release, V$release.0" ]] || fail "the release is lost"
done
shows '^nvcc: NVIDIA \(R\) Cuda compiler driver'
says lockstep
[[ $(grep -oE '[0-9]+\.[0-9]+' <<<"$output" | sed -n 1p) == "$release" ]] || fail "another number comes first"
[[ $(sed -n 4p <<<"$output") == *release* && $output != *clang* ]] || fail "the lines are not nvcc's"

# The environment of another install was loaded before.
other=$PWD/other/lib/lockstep/toolkit/include
mkdir -p "$other" mine
echo '#error this is of the other install' >"$other/stdio.h"
touch mine/mine.h
printf '#include <stdio.h>\n#include <mine.h>\n' >both.cu
(
  export CPLUS_INCLUDE_PATH="$other:$PWD/mine"
  succeeds lockstep-cc -c both.cu
  PATH=${other%include}bin:/usr/bin
  eval "$("$prefix/bin/lockstep" env)"
  [[ $PATH == "$CUDA_HOME/bin:$prefix/bin:/usr/bin" ]] || fail "PATH is $PATH"
  [[ $CPLUS_INCLUDE_PATH == "$CUDA_HOME/include:$PWD/mine" ]] || fail "the path is $CPLUS_INCLUDE_PATH"
)

echo FIRST LAST >macros.cpp
NVCC_PREPEND_FLAGS=' -DFIRST=one -DLAST=early' NVCC_APPEND_FLAGS='-ULAST -DLAST=two' succeeds nvcc -E macros.cpp
says 'one two'

succeeds nvidia-smi --version
says "Lockstep"
shows "^CUDA Version +: [0-9]+\.[0-9]+$"
for query in --query-gpu=name,frobnicate:frobnicate --query-compute-apps=pid:--query-compute-apps -pm:-pm topo:topo; do
  fails nvidia-smi "${query%:*}" --format=csv
  says "'${query#*:}"
done
fails nvidia-smi --query-gpu=name
says --format=csv
fails nvidia-smi -L -i 64
says "No devices were found"
[[ $backend == omp ]] || exit 0

export LOCKSTEP_DEVICES=2
succeeds __nvcc_device_query
shows '^80$'
succeeds nvidia-smi
shows "CUDA Version: $release "
CUDA_VISIBLE_DEVICES=0 succeeds nvidia-smi -L
shows '^GPU 1: Lockstep omp on .* \(UUID: GPU-[-0-9a-f]{36}\)$'
uuid=$(sed -n '2s/.*UUID: \(.*\))/\1/p' <<<"$output")
succeeds nvidia-smi --query-gpu=compute_cap --format=csv,noheader
[[ $output == $'8.0\n8.0' ]] || fail "those are not the capabilities"
succeeds nvidia-smi -i "$uuid" --query-gpu=index,memory.total,power.draw --format=csv
shows '^index, memory.total \[MiB\], power.draw \[W\]$'
shows '^1, [0-9]+ MiB, \[N/A\]$'
succeeds nvidia-smi --id=0 --query-gpu="count, memory.free" --format=csv,noheader,nounits
[[ $output =~ ^2,\ [0-9]+$ ]] || fail "that is not one row of numbers"
