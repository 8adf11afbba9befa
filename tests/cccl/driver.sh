#!/usr/bin/env bash
# Usage: driver.sh COMPILER VERSION [FLAG...]
# With those flags, a file gets that version of CCCL, and none of the headers that lie beside it.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"
compiler=$1 version=$2 flags=("${@:3}")

cat >host.cpp <<'SOURCE'
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/version.h>
#include <cstdio>
int main() {
  const thrust::host_vector<int> values(6, 7);
  std::printf("%d.%d gives %d\n", THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION, thrust::reduce(values.begin(), values.end()));
}
SOURCE
succeeds "$compiler" "${flags[@]}" -run host.cpp
shows "^$version gives 42$"

# The runtime is not older than the headers say.
echo 'int main() { int runtime = 0; cudaRuntimeGetVersion(&runtime); return runtime < CUDART_VERSION; }' >release.cu
if ((${#flags[@]} == 0)); then succeeds "$compiler" -run release.cu; fi

# The two kinds of file agree on Thrust's names.
printf '#include <thrust/host_vector.h>\nint count(const thrust::host_vector<int>& v)' | tee callee.cu >caller.cpp
echo ' { return v.size(); }' >>callee.cu
echo '; int main() { return count(thrust::host_vector<int>(3)) != 3; }' >>caller.cpp
succeeds "$compiler" "${flags[@]}" -O0 -run caller.cpp callee.cu

# A copy of the user's wins whole, by either flag.
mkdir -p own/{thrust,cuda}
echo 'own_thrust' >own/thrust/version.h
touch own/cuda/atomic
echo '#include <thrust/version.h>' >version.cu
for flag in -I -isystem; do
  succeeds "$compiler" -E version.cu "$flag" own
  says own_thrust
done

# With -dc, CCCL could launch kernels from kernels.
cat >separate.cu <<'SOURCE'
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
int main() {
  int *values = nullptr, last = 0;
  cudaMalloc(&values, 100 * sizeof(int));
  thrust::fill(thrust::device, values, values + 100, 5);
  cudaMemcpy(&last, values + 99, sizeof last, cudaMemcpyDeviceToHost);
  return last != 5;
}
SOURCE
succeeds "$compiler" "${flags[@]}" -rdc=true --engine=fibers -run separate.cu

# CCCL 3 has bulk copies here for sm_90.
cat >newer.cu <<'SOURCE'
#include <thrust/device_vector.h>
#include <thrust/transform.h>
int main() {
  thrust::device_vector<int> values(1000, 3);
  thrust::transform(values.begin(), values.end(), values.begin(), thrust::negate<int>());
  return values[999] != -3;
}
SOURCE
succeeds "$compiler" "${flags[@]}" -arch=sm_90 --engine=fibers -run newer.cu
if [[ $version == 3.* ]]; then says "newer.cu: note: compiled with __CUDA_ARCH__ 800"; fi

# CCCL 3 needs C++17.
cat >older.cu <<'SOURCE'
#include <thrust/version.h>
#include <thrust/detail/config.h>
static_assert(__cplusplus == (THRUST_MAJOR_VERSION < 3 ? 201402 : 201703), "");
SOURCE
for language in cu c++; do
  succeeds "$compiler" "${flags[@]}" -std=c++14 -x $language -c older.cu
  if [[ $version == 3.* ]]; then says "older.cu: note: compiled as C++17"; fi
done

echo '#include <thrust/absent.h>' >absent.cpp
fails "$compiler" "${flags[@]}" -c absent.cpp
says "thrust/absent.h"

if [[ $version != [12].* && $version != 3.0 ]]; then
  printf '#include <cuda/stream>\nint main() { cuda::stream(cuda::device_ref(0)).sync(); }\n' >stream.cu
  succeeds "$compiler" "${flags[@]}" -run stream.cu -lcuda
fi

# An install that was built with no copy.
mkdir -p bare/bin bare/lib/lockstep
cp "$compiler" bare/bin
grep -v '^cccl_folder=' "$(dirname "$compiler")/../lib/lockstep/toolchain.conf" >bare/lib/lockstep/toolchain.conf
fails bare/bin/lockstep-cc -c absent.cpp
shows "^absent.cpp:1:.* Thrust is part of NVIDIA's CCCL, which was not found. Install libthrust-dev"
