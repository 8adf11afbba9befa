#!/usr/bin/env bash
# Usage: installed.sh PREFIX CMAKE
# Builds programs that use NVIDIA's libraries in the ways that their own build files would.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"
cmake=$2 sources=$repository/tests/libraries
prefix=$1 compiler=$1/bin/lockstep-cc toolkit=$1/lib/lockstep/toolkit

prints_expected() { "$1" | diff - "$sources/math_libraries.expected" || fail "$1 printed something else"; }

# -L may name NVIDIA's own folder, and the libraries may stand first.
mkdir nvidia && echo 'no library' >nvidia/libcublas.so
succeeds "$compiler" -Lnvidia -lcublas -lcufft -lcurand_static -lculibos -lcusparse,cusolver -lcusolverMg -lnvJitLink \
  "$sources/math_libraries.cu" -o app
prints_expected ./app

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(App LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
add_executable(app "$sources/math_libraries.cu")
target_link_libraries(app CUDA::cublas CUDA::cublasLt CUDA::cufft CUDA::curand CUDA::cusparse CUDA::cusolver CUDA::nvml CUDA::nvtx3)
find_package(Lockstep REQUIRED)
lockstep_add_executable(own headers.cpp)
target_link_libraries(own PRIVATE lockstep::cublas lockstep::nccl)
END
printf '#include <%s.h>\n' cublas_v2 cublasLt cufft curand cusparse cusolverDn nccl nvml nvtx3/nvToolsExt >headers.c
cat >>headers.c <<'END'
int main(void) {
  cublasHandle_t handle;
  int version = 0;
  nvtxMarkA("start");
  return cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS || ncclGetVersion(&version) != ncclSuccess || version == 0;
}
END
cp headers.c headers.cpp
succeeds "$cmake" -B build -DCMAKE_CUDA_COMPILER="$compiler" -DCMAKE_PREFIX_PATH="$prefix"
succeeds "$cmake" --build build
prints_expected build/app
succeeds build/own

# The headers are C too, and the C compiler can link.
succeeds cc -std=c99 -Wall -Werror -I"$toolkit/include" headers.c -L"$toolkit/lib64" -lcublas -lnccl -lcudart -o from_c
succeeds ./from_c

# With `lockstep env`, a build need name nothing, and a project without CMake's CUDA language finds the libraries too.
mkdir host && cp headers.cpp host
cat >host/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(Host LANGUAGES CXX)
find_package(CUDAToolkit REQUIRED)
add_executable(host headers.cpp)
target_link_libraries(host CUDA::cudart CUDA::cublas nccl)
END
(
  eval "$("$prefix/bin/lockstep" env)"
  succeeds nvcc headers.cpp -lcublas -lnccl -o by_nvcc
  succeeds ./by_nvcc
  succeeds "$cmake" -S host -B host/build
  succeeds "$cmake" --build host/build
  succeeds host/build/host
)
# The path stays text, and what the variable held stays behind it.
odd=$PWD/"it's \$HOME"
cp -a "$prefix" "$odd"
output=$(LIBRARY_PATH=before && eval "$("$odd/bin/lockstep" env)" && echo "$LIBRARY_PATH")
[[ $output == "$odd/lib/lockstep/toolkit/lib:before" ]] || fail "lockstep env gave another path"

printf '#include <cusparse.h>\nvoid f(cusparseHandle_t handle) { cusparseSbsrmv(handle); }\n' | tee other.cu >other.cpp
for file in other.cu other.cpp; do
  fails "$compiler" -c $file
  shows "^$file:2:[0-9]+: error: 'cusparseSbsrmv' is not offered on the omp backend"
done
