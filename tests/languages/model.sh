#!/usr/bin/env bash
# Usage: model.sh BUILD_FOLDER cuda|opencl|sycl|openacc|openmp BACKEND
# The example gives Lockstep's bits, shares its memory wherever the two run on one device, and is honest about the GPU.
set -euo pipefail
# shellcheck source=tests/languages/build.sh
source "$(dirname "$0")/build.sh"
model=$2 backend=$3 stem=$repository/examples/models/$2
warnings=(-Wall -Wextra -Werror)

shares=false
[[ $backend != omp ]] || shares=true
case $model in
  cuda)
    compile "$build/bin/lockstep-cc" "$stem.cu"
    shares=true
    ;;
  opencl)
    needs cc
    cc -include CL/cl.h -E - </dev/null &>/dev/null || skip "OpenCL's headers are missing"
    compile cc "${warnings[@]}" "$stem.c" -lOpenCL
    ;;
  sycl)
    needs icpx
    compile icpx "${warnings[@]}" -fsycl -fno-fast-math "$stem.cpp" "-Wl,-rpath,$(dirname "$(command -v icpx)")/../lib"
    ;;
  openacc | openmp)
    needs gcc
    offload=(-foffload=disable)
    if [[ $backend == cuda ]] && gcc -print-prog-name=accel/nvptx-none/mkoffload | grep -q ^/; then
      offload=(-no-pie -foffload=nvptx-none -foffload-options=-march=sm_80)
      shares=true
    else
      export ACC_DEVICE_TYPE=host
    fi
    compile gcc "${warnings[@]}" "-f$model" "${offload[@]}" "$stem.c" -lm
    ;;
esac

export POCL_CACHE_DIR=$temporary/pocl
status=0
output=$(./program 2>&1) || status=$?
((status != 77)) || skip "${output#skipped: }"
if [[ $model.$backend == opencl.hip && $output == *"registered more than once"* ]]; then
  skip "this ROCm and this OpenCL each bring a clang for one LLVM, and cannot share a process"
fi
((status == 0)) || fail "exit status $status"
echo "$output"

[[ $model == cuda ]] || says "In its own memory: saxpy and the stencil have Lockstep's bits"
# SYCL's device may be a GPU that cannot use the host's memory.
if [[ $model == sycl && $output == *"Nothing is shared"* && $shares == true ]] && ./program --gpu >/dev/null; then exit 0; fi
if $shares; then says "In Lockstep's memory: saxpy and the stencil have Lockstep's bits"; else says "Nothing is shared"; fi

if [[ $output == *"runs on: the host"* ]]; then
  fails ./program --gpu
  says "this is not a GPU"
elif [[ $backend == cuda ]] && $shares; then
  succeeds ./program --gpu
fi
