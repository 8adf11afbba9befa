#!/usr/bin/env bash
# Usage: configure.sh CMAKE REPOSITORY INCLUDE_FOLDER CLANG LIBRARY DEVICE_LIBRARY_FOLDER
# Configures against a ROCm laid out as AMD's packages do it, part by part. Each missing part must be named.
set -euo pipefail

cmake=$1 repository=$2 headers=$3 clang=$4 library=$5 device_libraries=$6
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rocm=$work/rocm
mkdir -p "$rocm"/{include,llvm/bin,lib,amdgcn}

# expect TEXT CMAKE_OPTION...: configuring prints TEXT. CMake breaks long messages into lines.
expect() {
  local output
  output=$(env -u HIP_PATH -u HIPCXX -u HIP_CLANG_PATH ROCM_PATH="$rocm" "$cmake" -S "$repository" -B "$work/build" \
    -DBACKEND=hip -DLOCKSTEP_TESTS=OFF -DLOCKSTEP_EXAMPLES=OFF "${@:2}" 2>&1 | tr -s ' \n' ' ') || true
  if [[ $output != *"$1"* ]]; then
    echo "FAILED: expected '$1' in: $output"
    exit 1
  fi
}

expect "LOCKSTEP_HIP_PLATFORM is 'intel'" -DLOCKSTEP_HIP_PLATFORM=intel
expect "needs hip/hip_runtime_api.h, which was not found. Install ROCm" -DLOCKSTEP_HIP_PLATFORM=amd
ln -s "$headers/hip" "$rocm/include/hip"
ln -s "$clang" "$rocm/llvm/bin/clang++"
expect "needs libamdhip64.so"
ln -s "$library" "$rocm/lib/libamdhip64.so"
ln -s "$device_libraries" "$rocm/amdgcn/bitcode"
expect "Give AMD's names" -DCMAKE_HIP_ARCHITECTURES=sm_90
expect "cannot compile HIP for gfx1" -DCMAKE_HIP_ARCHITECTURES=gfx1
expect "For those, Lockstep needs LLVM 19 to 22" -UCMAKE_HIP_ARCHITECTURES -DLOCKSTEP_LLVM_CONFIG=/bin/true
expect "Generating done"
grep -Fx "device_compiler=$rocm/llvm/bin/clang++" "$work/build/lib/lockstep/toolchain.conf"
grep -Fx "architecture_flag=--offload-arch=gfx90a" "$work/build/lib/lockstep/toolchain.conf"
