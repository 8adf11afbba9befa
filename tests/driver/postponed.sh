#!/usr/bin/env bash
# Usage: postponed.sh LOCKSTEP_CC
# Kernels that are vectorised at their first launch.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/expect.sh"
compiler=("$1" --engine=simd)
export CUDA_CACHE_PATH=$PWD/cache CUDA_CACHE_DISABLE=0

prints() { [[ $output == "$(<"$1")" ]] || fail "it differs from $1"; }
has_compiled() { [[ $(find . -path './cache/*' -type f | wc -l) == "$1" ]] || fail "the cache should have $1 entries"; }
vector_functions() { nm "$1" | grep -cE '\.[0-9]+x[0-9]+$' || true; }

# One kernel needs one layout, and the other needs three for its five shapes.
succeeds "${compiler[@]}" -g --vectorise-at=launch "$here/programs/postponed.cu" -o late
for _ in first cached; do
  succeeds ./late
  prints "$here/programs/postponed.expected"
  has_compiled 4
done
rm -r cache

TMPDIR=$PWD/missing succeeds ./late
says "could not be vectorised at its first launch"
says "$PWD/missing"
output=$(grep -E '^(64|rows)' <<<"$output")
prints "$here/programs/postponed.expected"

# Of many instances, only the one that runs is vectorised.
cat >many.cu <<'SOURCE'
#include <mma.h>
#include <cstdio>
#include <utility>
template <int scale, int... steps>
__global__ void chain(float* values) {
  float x = values[threadIdx.x];
  const float ignored[] = {(x = x * values[32 + steps] + scale)...};
  values[threadIdx.x] = x;
}
template <int scale, int... steps>
auto chain_of(std::integer_sequence<int, steps...>) { return chain<scale, steps...>; }
template <int... scales>
void launch(int chosen, float* values, std::integer_sequence<int, scales...>) {
  void (*const kernels[])(float*) = {chain_of<scales>(std::make_integer_sequence<int, 200>())...};
  kernels[chosen]<<<1, 32>>>(values);
}
template <int size>
__global__ void square(float* values) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, size, size, size, half, row_major> left;
  fragment<matrix_b, size, size, size, half, row_major> right;
  fragment<accumulator, size, size, size, float> sum;
  fill_fragment(left, 2), fill_fragment(right, 3), fill_fragment(sum, 1);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(values, sum, size, mem_row_major);
}
__global__ void fill(float* values) { values[threadIdx.x] = 1; }
int main() {
  float* values;
  cudaMallocManaged(&values, 1024);
  fill<<<1, 256>>>(values);
  launch(3, values, std::make_integer_sequence<int, 30>());
  cudaDeviceSynchronize();
  printf("%g ", values[31]);
  square<16><<<1, 32>>>(values);
  cudaDeviceSynchronize();
  printf("%g\n", values[255]);
}
SOURCE
succeeds "${compiler[@]}" many.cu -o many
[[ $(vector_functions many) == 1 ]] || fail "only the plain kernel should have vector code"
succeeds ./many
prints <(echo 601 97)
has_compiled 2

succeeds "${compiler[@]}" "$here/programs/postponed.cu" -c -o few.o
(($(vector_functions few.o) > 3)) || fail "a small file should have its vector code"
fails "${compiler[@]}" --vectorise-at=never many.cu
says "takes build or launch"
