#!/usr/bin/env bash
# Usage: from_nvcc.sh LOCKSTEP_CC LOADER NVCC
# Of NVIDIA's own binaries, those with PTX load.
set -euo pipefail
loader=$2 nvcc=$3
sources=$(realpath "$(dirname "$0")")
# shellcheck source=tests/driver/expect.sh
source "$sources/../driver/expect.sh"
export CUDA_CACHE_PATH=$PWD/cache
if [[ ! -x $nvcc || $("$nvcc" --version) == *lockstep* ]]; then
  echo "skipped: it needs NVIDIA's nvcc"
  exit 77
fi

succeeds "$nvcc" -ptx -arch=compute_80 "$sources/fill.cu"
succeeds "$nvcc" -fatbin -arch=sm_80 -Xfatbin=-compress-all fill.ptx
succeeds "$loader" fill.fatbin
says "104 103 102 101 managed 7"
head -c 300 fill.fatbin >short.fatbin
fails "$loader" short.fatbin
says "cudaErrorInvalidKernelImage"

succeeds "$nvcc" -fatbin -gencode arch=compute_80,code=sm_80 fill.ptx -o machine.fatbin
succeeds "$nvcc" -cubin -arch=sm_80 fill.ptx
for file in machine.fatbin fill.cubin; do
  fails "$loader" "$file"
  says "cudaErrorNoKernelImageForDevice"
  says "NVIDIA's machine code"
done
