#!/usr/bin/env bash
# Usage: mixed_links.sh PREFIX BACKEND CXX
# A link that mixes Lockstep with NVIDIA's toolkit is right, or refused with its cause. Mocks stand for NVIDIA's files.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/expect.sh"
compiler=$1/bin/lockstep-cc backend=$2 cxx=$3 own=$1/lib/lockstep/toolkit/lib

# mock NAME FUNCTION...
mock() {
  printf 'int %s() { return 35; }\n' "${@:2}" | cc -fPIC -c -x c - -o mock.o
  cc -shared mock.o -o "nvidia/lib$1.so"
  ar rc "nvidia/lib$1_static.a" mock.o
}
mkdir nvidia
mock cudart cudaMalloc cudaVDPAUGetDevice
mock cuda cuInit cuDeviceGetLuid
mock cublas cublasGetVersion cublasXtGetNumBoards

cat >kernel.cu <<'SOURCE'
__global__ void store(int* place) { *place = 7; }
extern "C" int run() {
  int *place = nullptr, value = 0;
  if (cudaMalloc(&place, sizeof value) != cudaSuccess) return 1;
  store<<<1, 1>>>(place);
  cudaMemcpy(&value, place, sizeof value, cudaMemcpyDeviceToHost);
  return value != 7;
}
SOURCE
succeeds "$compiler" -c -Xcompiler -fPIC kernel.cu
# These use no header of Lockstep's, like a file that was compiled with NVIDIA's.
for name in cudaGetLastError cudaMalloc cuInit cublasGetVersion cudaGetDeviceProperties __cudaRegisterFatBinary; do
  echo "int run(), $name(); int main(int count, char** words) { return count > 1 ? $name() : run(); }" |
    cc -c -x c - -o $name.o
done
runs() { [[ $backend != omp ]] || succeeds ./a.out; }

# The C++ compiler links, as under CMake.
for library in libcudart.so:cudaMalloc libcudart_static.a:cudaMalloc libcuda.so:cuInit libcublas.so:cublasGetVersion; do
  fails "$cxx" "${library#*:}.o" kernel.o "nvidia/${library%:*}" -L"$own" -lcudart_static
  says "this link has NVIDIA's ${library%%[._]*},"
done
fails "$cxx" cublasGetVersion.o kernel.o -L"$own" -lcudart nvidia/libcublas.so
says "this link has NVIDIA's libcublas"
fails "$cxx" cudaGetDeviceProperties.o kernel.o -L"$own" -lcudart
says "compiled with the headers of the NVIDIA CUDA Toolkit"
says "the call of cudaGetDeviceProperties"

# A library such as MPI may need NVIDIA's driver for itself.
echo 'int cuInit(); int cublasGetVersion() { return cuInit(); }' |
  cc -shared -fPIC -x c - -o libother.so -Lnvidia -lcuda -Wl,-rpath,"$PWD/nvidia"
succeeds "$cxx" cublasGetVersion.o kernel.o -L. -lother -L"$own" -lcudart

# lockstep-cc puts its own libraries in the place of NVIDIA's.
succeeds "$compiler" cudaGetLastError.o kernel.o nvidia/libcudart.so nvidia/libcudart_static.a nvidia/libcuda.so
runs
fails "$compiler" cudaMalloc.o kernel.o -Lnvidia -Xlinker -lcudart
says "this link has NVIDIA's libcudart"
fails "$compiler" cudaGetDeviceProperties.o kernel.o
says "compiled with the headers of the NVIDIA CUDA Toolkit"
fails "$compiler" __cudaRegisterFatBinary.o kernel.o
says "compiled by the NVIDIA nvcc"
[[ $backend == omp ]] || exit 0

fails "$cxx" cudaMalloc.o kernel.o -Lnvidia -lcudart
says link_the_runtime_of_lockstep
# Neither of these links sees both runtimes.
succeeds "$compiler" -shared kernel.o -o libkernel.so
succeeds "$cxx" cudaMalloc.o -Lnvidia -lcudart -L. -lkernel
LD_LIBRARY_PATH=.:nvidia fails ./a.out
says "NVIDIA's runtime, in nvidia/libcudart.so, takes the calls"
