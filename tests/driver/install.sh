#!/usr/bin/env bash
# Usage: install.sh PREFIX CMAKE BUILD_FOLDER BACKEND
# Installs, and moves the install to PREFIX, where the other tests use it.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/expect.sh"
prefix=$1 cmake=$2 build=$3 backend=$4

# Naming the one component keeps the list of files of a real install, install_manifest.txt, as it is.
succeeds env -u DESTDIR "$cmake" --install "$build" --component Unspecified --prefix "$PWD/first"
rm -rf "$prefix"
mv first "$prefix"

for file in include/lockstep/lockstep.hpp lib/liblockstep.a lib/cmake/Lockstep/LockstepConfig{,Version}.cmake; do
  [[ -f $prefix/$file ]] || fail "$file is not installed"
done
if [[ -f $build/lib/lockstep/cccl/thrust/version.h ]]; then
  for folder in cccl toolkit/include; do
    [[ -f $prefix/lib/lockstep/$folder/thrust/version.h ]] || fail "lib/lockstep/$folder does not lead to Thrust"
  done
fi
succeeds ls "$prefix/bin"
programs=$'lockstep\nlockstep-cc'
if [[ -f $prefix/lib/liblockstep_mpi.a ]]; then programs+=$'\nlockstep-heat'; fi
[[ $output == "$programs" ]] || fail "bin holds other programs than: $programs"
[[ ! -e $prefix/include/cuda_runtime.h ]] || fail "cuda_runtime.h would shadow the vendor's"

succeeds "$prefix/bin/lockstep" --help
says verify
succeeds "$prefix/bin/lockstep-cc" --version
says "backend $backend"

# The sources and the build folder are still here, and would hide a file that the install lacks.
outside=("$PWD/first" "$repository/"{backends,core,kernels,libraries,mpi,tools} "$build/"{bin,lib,generated})
if output=$(grep -rFf <(printf '%s\n' "${outside[@]}") "$prefix/lib/cmake" "$prefix/lib/lockstep/toolchain.conf"); then
  fail "the install names a folder outside itself"
fi
