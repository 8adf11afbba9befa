#!/usr/bin/env bash
# Usage: openmp.sh BUILD_FOLDER CXX
# OpenMP in a .cu file and in a .cpp file of a project that CMake links, with its CUDA language and with Lockstep's functions.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/expect.sh"
succeeds cmake --install "$1" --prefix "$temporary/install"

cat >main.cu <<'SOURCE'
#include <omp.h>
#include <cstdio>
int threads_of_cpp(), number_in_cpp();
__global__ void add(int* total, int value) { atomicAdd(total, value); }
int main() {
  int* total;
  cudaMallocManaged(&total, sizeof *total);
  *total = 0;
#pragma omp parallel num_threads(3)
  add<<<1, 1>>>(total, (1 << omp_get_thread_num()) + (8 << number_in_cpp()));
  cudaDeviceSynchronize();
  printf("%d %d\n", *total, threads_of_cpp());
}
SOURCE
cat >other.cpp <<'SOURCE'
#include <omp.h>
int number_in_cpp() { return omp_get_thread_num(); }
int threads_of_cpp() {
  int seen = 0;
#pragma omp parallel num_threads(4) reduction(+ : seen)
  seen += 1 << omp_get_thread_num();
  return seen;
}
SOURCE
cat >CMakeLists.txt <<'SOURCE'
cmake_minimum_required(VERSION 3.22)
project(App LANGUAGES CXX)
find_package(OpenMP REQUIRED)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  add_executable(app main.cu other.cpp)
  target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fopenmp>)
else()
  find_package(Lockstep REQUIRED)
  lockstep_add_executable(app main.cu other.cpp)
endif()
target_link_libraries(app PRIVATE OpenMP::OpenMP_CXX)
SOURCE
for route in "-DCMAKE_CUDA_COMPILER=$temporary/install/bin/lockstep-cc" "-DCMAKE_PREFIX_PATH=$temporary/install"; do
  rm -rf build
  succeeds cmake -B build -G Ninja "-DCMAKE_CXX_COMPILER=$2" "$route"
  succeeds cmake --build build
  # It ends so soon that the workers may not yet have started, nor its own threads have gone to sleep.
  for _ in {1..50}; do
    succeeds env OMP_WAIT_POLICY=passive build/app
    [[ $output == "63 15" ]] || fail "the threads do not each have a number"
  done
done
succeeds env OMP_PROC_BIND=spread OMP_PLACES=threads build/app
[[ $output == "63 15" ]] || fail "it differs with its threads bound"
