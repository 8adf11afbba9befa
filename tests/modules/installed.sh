#!/usr/bin/env bash
# Usage: installed.sh PREFIX CMAKE BACKEND
# A program finds the compiler of an install that was moved, and CMake makes images with it.
set -euo pipefail
prefix=$1 cmake=$2 backend=$3
sources=$(realpath "$(dirname "$0")")
# shellcheck source=tests/driver/expect.sh
source "$sources/../driver/expect.sh"
export CUDA_CACHE_PATH=$PWD/cache

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.18)
project(images CUDA)
add_library(fill OBJECT "$sources/fill.cu")
set_target_properties(fill PROPERTIES CUDA_PTX_COMPILATION ON)
END
succeeds "$cmake" -S . -B build -DCMAKE_CUDA_COMPILER="$prefix/lib/lockstep/toolkit/bin/nvcc"
succeeds "$cmake" --build build
succeeds "$prefix/bin/lockstep-cc" "$sources/loader.cpp" -o loader
succeeds ./loader "$(find build -name '*.ptx')"
says "104 103 102 101 managed 7"

[[ $backend == omp ]] || exit 0
echo 'extern "C" __global__ void fill(int* x) {
  x[threadIdx.x + 1] = 0;
}' >beyond.cu
succeeds "$prefix/bin/lockstep-cc" --check -ptx beyond.cu
fails ./loader beyond.ptx
says "compiled with --check, so the program must be too"
succeeds "$prefix/bin/lockstep-cc" --check "$sources/loader.cpp" -o checked
fails ./checked beyond.ptx
says "beyond.cu:2"
