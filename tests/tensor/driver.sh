#!/usr/bin/env bash
# driver.sh LOCKSTEP_CC: the errors in the use of tensor cores, as the compiler, the engines and --check report them.
set -euo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/../tool/expect.sh"

# refuses MESSAGE STATEMENTS [FLAG...]
refuses() {
  printf '#include <mma.h>\nusing namespace nvcuda::wmma;\n__global__ void k(int* x) { %s }\n' "$2" >refused.cu
  run 1 -c refused.cu "${@:3}"
  shows "$1"
}
refuses 'WMMA has no such shape' 'fragment<accumulator, 16, 8, 16, float> c;'
refuses 'WMMA has no factor of this type' 'fragment<matrix_a, 16, 16, 16, float, row_major> a;'
product() { echo "asm(\"mma.sync.aligned.$1 {%0, %1}, {%0}, {%0}, {%0, %1};\" : \"+r\"(x[0]), \"+r\"(x[1]));"; }
refuses 'layouts must be .row.col' "$(product m8n8k16.col.row.s32.s8.s8.s32)"
refuses 'types must be those of d, a, b and c' "$(product m8n8k16.row.col.s8.s32.s8.s32)"
refuses 'operand 2 has 1 elements, and should have 4' "$(product m16n8k16.row.col.f16.f16.f16.f16)"
refuses "'mma.sync.aligned.m8n8k4.row.col.rz.f64.f64.f64.f64' is not offered" "$(product m8n8k4.row.col.rz.f64.f64.f64.f64)"

cat >faulty.cu <<'END'
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void copy(const float* from, float* to) {
  fragment<accumulator, 16, 16, 16, float> tile;
  load_matrix_sync(tile, from, 16, mem_row_major);
  tile.x[0] += threadIdx.x;
  store_matrix_sync(to, tile, 16, mem_col_major);
}
__global__ void rows(float* to, int offset) {
  __shared__ __align__(16) float tile[64];
  tile[threadIdx.x] = tile[32 + threadIdx.x] = 0;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];" : "=f"(to[threadIdx.x]) : "l"(tile + threadIdx.x * 4 + offset));
}
int main(int, char** words) {
  const char fault = words[1][0];
  float *from, *to;
  cudaMalloc(&from, 1024), cudaMalloc(&to, 1024);
  if (fault != 'u') cudaMemset(from, 0, 1024);
  copy<<<1, fault == 'r' ? 64 : fault == 'i' ? 20 : 32>>>(fault == 'o' ? from + 16 : from, to);
  rows<<<1, 32>>>(to, fault == 'm');
  const bool failed = cudaDeviceSynchronize() != cudaSuccess;
  cudaFree(from), cudaFree(to);
  return failed;
}
END
for engine in simd fibers; do
  run 0 --engine=$engine faulty.cu -o faulty
  tool=./faulty run 0 correct
  tool=./faulty run 1 incomplete
  shows "only some threads of a warp came to a tensor core's operation"
done

run 0 --check faulty.cu -o checked
tool=./checked run 0 correct
lacks .
# reports FAULT KIND LINE
reports() {
  tool=./checked run 1 "$1"
  shows "error \[$2\]"
  shows "faulty.cu:$3\b"
}
reports outside out-of-bounds 5
reports unwritten uninitialised 5
reports race race 7
reports misaligned misaligned 12
