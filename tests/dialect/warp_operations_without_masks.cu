// The warp operations of GPUs before Volta. The H100 ran this as PTX for compute_60.
#include <cuda_fp16.h>

#include <cstdio>

// As programs define them for later GPUs.
struct Pair {
  int first, second;
};
__device__ Pair __shfl(Pair pair, int lane) { return {__shfl(pair.first, lane), __shfl(pair.second, lane)}; }

#if __CUDA_ARCH__ >= 700
template <class T>
__device__ T __shfl_xor(T value, int bits, int width = warpSize) {
  return __shfl_xor_sync(~0u, value, bits, width);
}
__device__ int __shfl_up(int value, unsigned by, int width) { return __shfl_up_sync(~0u, value, by, width); }
__device__ int __all(int predicate) { return __all_sync(~0u, predicate); }
#endif

constexpr int threads = 64, columns = 10;

__global__ void exchange(long long (*rows)[columns]) {
  const int self = static_cast<int>(threadIdx.x);
  long long* row = rows[self];
  row[0] = __shfl(self * (1ll << 33), 3) >> 33;
  row[1] = __shfl_up(self, 2, 8);
  row[2] = static_cast<long long>(__shfl_down(self * 0.5, 20) * 2);
  row[3] = __shfl_xor(self, 5);
  row[4] = __shfl(Pair{0, self}, 31).second;
  row[5] = __half2int_rn(__shfl_down(__int2half_rn(self), 1));
  row[6] = __ballot(self % 5 == 0);
  row[7] = 10 * __any(self == 40) + __all(self < 40);
  if (self % 4 == 1) {
    row[8] = __ballot(1);
  } else {
    row[9] = __ballot(self > 35);
  }
}

int main() {
  long long(*rows)[columns], seen[threads][columns];
  cudaMalloc(&rows, sizeof(seen));
  cudaMemset(rows, 0, sizeof(seen));
  exchange<<<1, threads>>>(rows);
  cudaMemcpy(seen, rows, sizeof(seen), cudaMemcpyDeviceToHost);
  for (int thread = 0; thread < threads; thread += 7) {
    for (long long value : seen[thread]) printf("%llx ", value);
    printf("from %d\n", thread);
  }
  return cudaGetLastError();
}
