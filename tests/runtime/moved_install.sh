#!/usr/bin/env bash
# Usage: moved_install.sh PREFIX CMAKE CXX
# What a moved install builds finds its runtime unaided, whoever links it. A copied program needs that one file.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"
cmake=$2 cxx=$3 sources=$repository/tests/runtime/plugins
# CMake loses a library folder whose path has a space.
prefix=$temporary/install
cp -r "$1" "$prefix"

succeeds "$prefix/bin/lockstep-cc" -c "$sources/program.cu"
succeeds "$prefix/bin/lockstep-cc" program.o -ldl -o by_driver
succeeds "$prefix/bin/lockstep-cc" -shared -Xcompiler -fPIC "$sources/plugin.cu" -o plugin.so
read -ra flags < <("$prefix/bin/lockstep-cc" --print-record-flags)
succeeds "$cxx" program.o "${flags[@]}" -o by_flags
succeeds "$cxx" program.o "-L$prefix/lib/lockstep/toolkit/lib64" -lcudart -o by_toolkit
succeeds "$cmake" -S "$sources" -B build "-DCMAKE_CUDA_COMPILER=$prefix/bin/lockstep-cc" "-DCMAKE_CXX_COMPILER=$cxx"
succeeds "$cmake" --build build
succeeds env -u DESTDIR "$cmake" --install build --prefix installed
succeeds cc "$sources/host.c" -ldl -o host

libraries=(./plugin.so build/lib{Static,Shared}.so)
for program in ./by_{driver,flags,toolkit} installed/bin/program; do
  for library in "${libraries[@]}"; do
    succeeds "$program" "$library"
    says "status 0, value 1001"
  done
done
succeeds ./host build/libStatic.so "${libraries[@]}"
says "status 0, value 4"

mkdir elsewhere
cp "$prefix/lib/"liblockstep_runtime.so.* elsewhere
rm -r "$prefix"
LD_LIBRARY_PATH=elsewhere${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} succeeds ./by_driver ./plugin.so
says "status 0, value 1001"
