// Runs the faulty kernel that the argument names, and prints what the runtime then returns.
#include <cassert>
#include <cstdio>
#include <string>
#include <vector>

#include <lockstep/lockstep.hpp>

__global__ void never_meet() {
  if (threadIdx.x == 3) {
    __syncthreads();
  } else {
    __syncwarp();
    __syncthreads();
  }
}

__device__ __noinline__ int descend(int depth) {
  volatile int frame[64];
  frame[depth % 64] = depth;
  return depth == 0 ? 0 : descend(depth - 1) + frame[depth % 64];
}
__global__ void recurses(int depth, int* out) {
  __syncthreads();
  if (threadIdx.x == 5) *out = descend(depth);
}

// One frame that is larger than the stack and its guard together.
__global__ void huge_frame(int index, int* out) {
  volatile int frame[1 << 20];
  frame[index] = 1;
  *out = frame[index];
}

__global__ void asserts(int limit) { assert(static_cast<int>(threadIdx.x) < limit); }

// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is CUDA's.
extern "C" __device__ void __assertfail(const void*, const void*, unsigned, const void*, size_t);

__global__ void asserts_by_hand() {
  if (threadIdx.x == 3) __assertfail("reason", "place", 12, "caller", 1);
}

__global__ void traps() {
  if (threadIdx.x == 7) __trap();
}

__global__ void writes(int* out) { out[threadIdx.x] = 1; }

__global__ void follows_stored(int* const* stored) { **stored = 1; }

// Traps at -1, but first gives the tile that holds -2 some time to begin, so that it is left waiting for this one.
struct TrappingPlus {
  volatile int* later_tile_began;

  __device__ int operator()(int left, int right) const {
    if (right == -2) *later_tile_began = 1;
    if (right != -1) return left + right;
    for (const long long start = clock64(); *later_tile_began == 0 && clock64() - start < 500000000;) __nanosleep(100);
    __trap();
    return 0;
  }
};

void scan_that_traps(int* flag) {
  constexpr int tile = 8192;
  std::vector<int> values(100 * tile, 3);
  values[tile + 5] = -1;
  values[2 * tile + 5] = -2;
  lockstep::Buffer<int> x(values);
  cudaMemset(flag, 0, sizeof(int));
  lockstep::inclusive_scan(x, x, TrappingPlus{flag});
}

int main(int, char** argv) {
  const std::string fault = argv[1];
  int* out = nullptr;
  cudaMalloc(&out, 256);
  if (fault == "deadlock") never_meet<<<100, 64>>>();
  if (fault == "shallow") recurses<<<1, 32>>>(1000, out);
  if (fault == "recursion") recurses<<<1, 32>>>(100000000, out);
  if (fault == "frame") huge_frame<<<1, 1>>>(0, out);
  if (fault == "assert") asserts<<<1, 32>>>(31);
  if (fault == "assertfail") asserts_by_hand<<<1, 32>>>();
  if (fault == "trap") traps<<<1, 32>>>();
  if (fault == "scan") scan_that_traps(out);
  if (fault == "pointer") writes<<<1, 32>>>(reinterpret_cast<int*>(4096));  // NOLINT(performance-no-int-to-ptr)
  if (fault == "stored") {
    cudaMemset(out, 0, 256);
    follows_stored<<<1, 32>>>(reinterpret_cast<int**>(out));
  }
  std::printf("first %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  std::printf("later %s\n", cudaGetErrorName(cudaMemset(out, 0, 4)));
}
