#!/usr/bin/env bash
# Usage: linking.sh COMPILER BACKEND
# Programs in C and with a stream per thread link the driver, and the checker knows mapped memory.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../../driver/expect.sh"
compiler=$1 backend=$2

cat >main.c <<'SOURCE'
#include <cuda.h>
int use_own_stream(void);
int main(void) {
  CUcontext old_form, new_form;
  if (cuCtxGetCurrent(&old_form) != CUDA_ERROR_NOT_INITIALIZED) return 1;
  return cuInit(0) || cuCtxCreate(&old_form, 0, 0) || cuCtxCreate(&new_form, NULL, 0, 0) || use_own_stream();
}
SOURCE
cat >own_stream.cpp <<'SOURCE'
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <cuda.h>
extern "C" int use_own_stream() {
  unsigned long long of_null = 0, own = 1;
  CUdeviceptr memory = 0;
  int value = 0;
  return cuStreamGetId(nullptr, &of_null) || cuStreamGetId(CU_STREAM_PER_THREAD, &own) || of_null != own ||
         cuMemAlloc(&memory, 4) || cuMemsetD32(memory, 258, 1) || cuMemcpyDtoH(&value, memory, 4) || value != 258;
}
SOURCE
succeeds "$compiler" -Xcompiler -Wall,-Werror -run main.c own_stream.cpp -lcuda

# The runtime's way to the driver needs no flag.
cat >indirect.cpp <<'SOURCE'
#include <cuda.h>
int main() {
  void* function = nullptr;
  int count = 0;
  return cudaGetDriverEntryPoint("cuDeviceGetCount", &function, cudaEnableDefault) ||
         reinterpret_cast<decltype(&cuDeviceGetCount)>(function)(&count) || count == 0;
}
SOURCE
succeeds "$compiler" -run indirect.cpp

# Only a program that links the driver finds Lockstep's by name.
cat >by_name.cpp <<'SOURCE'
#include <dlfcn.h>
#include <link.h>
#include <cstdio>
int main() {
  if (void* driver = dlopen("libcuda.so.1", RTLD_NOW)) std::puts(static_cast<link_map*>(driver)->l_name);
}
SOURCE
succeeds "$compiler" -run by_name.cpp -lcuda -ldl
says lib/lockstep/
succeeds "$compiler" -run by_name.cpp -ldl
[[ $output != *lib/lockstep/* ]] || fail "it was found unasked"

[[ $backend == omp ]] || exit 0
cat >mapped.cu <<'SOURCE'
#include <cuda.h>
__global__ void write(int* values, int stride) { values[threadIdx.x * stride] = threadIdx.x; }
int main(int count, char**) {
  const size_t unit = 2 << 20;
  const CUmemAllocationProp properties{CU_MEM_ALLOCATION_TYPE_PINNED, {}, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUdeviceptr base;
  CUmemGenericAllocationHandle pages;
  if (cuInit(0) || cuMemAddressReserve(&base, 4 * unit, 0, 0, 0)) return 2;
  for (CUdeviceptr place : {base, base + unit}) {
    if (cuMemCreate(&pages, unit, &properties, 0) || cuMemMap(place, unit, 0, pages, 0)) return 2;
    if (cuMemSetAccess(place, unit, &access, 1)) return 2;
  }
  write<<<1, 64>>>(reinterpret_cast<int*>(base + unit) - 32, count == 1 ? 1 : count == 2 ? 0 : unit / 128);
  return cudaDeviceSynchronize() != cudaSuccess;
}
SOURCE
succeeds "$compiler" --check mapped.cu -lcuda -o mapped
succeeds ./mapped
fails ./mapped too far
says "in no allocation"
fails ./mapped same
says "race"
