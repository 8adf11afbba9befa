#!/usr/bin/env bash
# Usage: images.sh LOCKSTEP_CC LOADER
# What lockstep-cc writes must load, and what has been damaged must be refused.
set -euo pipefail
cc=$1 loader=$2
sources=$(realpath "$(dirname "$0")")
# shellcheck source=tests/driver/expect.sh
source "$sources/../driver/expect.sh"
export CUDA_CACHE_PATH=$PWD/cache

succeeds "$cc" -ptx -MD "$sources/fill.cu"
grep -q '^fill.ptx:' fill.d || fail "-MD wrote no rule for the image"
grep -q 'entry fill$' fill.ptx || fail "the image does not list its kernel"
# Each load has variables of its own.
succeeds "$loader" fill.ptx fill.ptx
says "104 103 102 101 managed 7 104 103 102 101 managed 7"

refuses() {
  fails "$loader" "$1"
  says "$2"
  says "${3:-}"
}
head -c 2000 fill.ptx >short.ptx
refuses short.ptx cudaErrorInvalidKernelImage "damaged or cut short"
sed '20y/ABCD/BCDA/' fill.ptx >changed.ptx
refuses changed.ptx cudaErrorInvalidKernelImage "damaged or cut short"
sed 's/ of Lockstep [0-9.]* {/ of Lockstep 0.0.1 {/' fill.ptx >older.ptx
refuses older.ptx cudaErrorNoKernelImageForDevice "Lockstep 0.0.1, and this is"
refuses "$sources/fill.cu" cudaErrorInvalidKernelImage "no image"
refuses absent.ptx cudaErrorFileNotFound

# Both files have PTX, an instance of one template and a static kernel of one name.
common='template <int> __global__ void both() {}
template __global__ void both<1>();
static __global__ void own() {}
static __device__ int twice(int x) { asm("add.s32 %0, %0, %0;" : "+r"(x)); return x; }'
echo "$common"'__device__ int offset = 1; __device__ int step(int x) { return twice(x); }' >step.cu
echo "$common"'extern __device__ int offset; __device__ int step(int);
extern "C" __global__ void fill(int* x) { x[threadIdx.x] = twice(step(threadIdx.x)) + offset; }' >open.cu
succeeds "$cc" --cubin -rdc=true open.cu
refuses open.cubin cudaErrorInvalidPtx "'step(int)', which no part of the module defines"
mkdir 'a "folder"'
succeeds env TMPDIR='a "folder"' "$cc" -dc step.cu
ar qc libstep.a step.o
succeeds "$cc" -dlink -fatbin open.cubin libstep.a
sed -i 's/$/\r/' a_dlink.fatbin
succeeds "$loader" a_dlink.fatbin
says "1 5 9 13"
fails "$cc" -dlink -cubin open.cubin step.o step.o -o twice.cubin
says "multiply defined"
[[ ! -e twice.cubin ]] || fail "a link that failed left its output"
