// Threads that wait for each other, in kernels that are vectorised and in those that fall back to fibers.
#include <doctest/doctest.h>

#include "../support/managed_vector.hpp"

namespace {

__device__ int twice(int value) { return 2 * value; }
__device__ int (*volatile through_pointer)(int) = twice;

// A call through a pointer sends a kernel to fibers.
template <bool on_fibers>
__device__ int one() {
  return on_fibers ? through_pointer(1) / 2 : 1;
}

__device__ int thread_number() { return threadIdx.x + blockDim.x * threadIdx.y; }

template <bool on_fibers>
__global__ void take_lock(int* out) {
  __shared__ int lock, count;
  if (thread_number() == 0) lock = count = 0;
  __syncthreads();
  while (atomicExch(&lock, 1) != 0) continue;
  count += one<on_fibers>();
  atomicExch(&lock, 0);
  __syncthreads();
  out[thread_number()] = count;
}

// The last thread goes first.
template <bool on_fibers>
__global__ void pass_token(int* out) {
  __shared__ volatile int turn;
  const int t = thread_number(), threads = blockDim.x * blockDim.y;
  if (t == 0) turn = threads - 1;
  __syncthreads();
  while (turn != t) continue;
  out[t] = t + 1 < threads ? out[t + 1] + one<on_fibers>() : 1;
  turn = t - 1;
}

template <bool on_fibers>
__global__ void scan_in_lock_step(int* out) {
  __shared__ volatile int sums[2][64];
  const int t = thread_number(), lane = t % 32;
  sums[t / 32][31 - lane] = 0;
  volatile int* own = &sums[t / 32][32 + lane];
  *own = one<on_fibers>();
  for (int distance = 1; distance < 32; distance *= 2) *own = *own + own[-distance];
  out[t] = *own;
}

enum class Wait { fence, sleep, uncached_load, through_leader };

// The first warp waits for the second.
template <Wait wait>
__global__ void await_flag(int* out) {
  __shared__ int flag, seen;
  const int t = thread_number();
  flag = 0;
  __syncthreads();
  if (t >= 32) {
    atomicExch(&flag, 1);
  } else if (wait == Wait::fence) {
    while (flag == 0) __threadfence();
  } else if (wait == Wait::sleep) {
    while (flag == 0) __nanosleep(20);
  } else if (wait == Wait::uncached_load) {
    while (__ldcv(&flag) == 0) continue;
  } else {
    do {
      __syncwarp();
      if (t == 0) seen = atomicAdd(&flag, 0);
      __syncwarp();
    } while (seen == 0);
  }
  out[t] = flag;
}

__device__ void lock_deep_down(int* lock, int depth) {
  if (depth > 0) return lock_deep_down(lock, depth - 1);
  while (atomicCAS(lock, 0, 1) != 0) continue;
}

template <bool by_counting>
__global__ void take_odd_lock(int* out) {
  __shared__ int lock;
  lock = 0;
  __syncthreads();
  while (by_counting && atomicAdd(&lock, 1) != 0) continue;
  if (!by_counting) lock_deep_down(&lock, blockDim.y);
  out[thread_number()] = 1;
  atomicExch(&lock, 0);
}

__global__ void meet_at_different_barriers(int* out) {
  __shared__ int values[64];
  const int t = thread_number();
  if (t % 3 == 0) {
    values[t] = t;
    __syncthreads();
    out[t] = values[(t + 1) % 60];
  } else {
    values[t] = -t;
    __syncthreads();
    out[t] = 1000 + values[(t + 1) % 60];
  }
}

__global__ void meet_at_different_shuffles(int* out) {
  const int t = thread_number();
  out[t] = t % 2 == 0 ? __shfl_xor_sync(~0U, t, 1) : 1000 + __shfl_xor_sync(~0U, 2 * t, 1);
}

template <class Expected>
void check(void (*kernel)(int*), Expected expected) {
  for (const dim3 block : {dim3(60), dim3(10, 6)}) {
    ManagedVector<int> out(60), wanted(60);
    kernel<<<1, block>>>(out.data());
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    for (int t = 0; t < 60; ++t) wanted[t] = expected(t);
    CHECK(out == wanted);
  }
}

}  // namespace

TEST_CASE("a thread that spins lets the others run") {
  for (const auto kernel : {take_lock<false>, take_lock<true>}) check(kernel, [](int) { return 60; });
  for (const auto kernel : {pass_token<false>, pass_token<true>}) check(kernel, [](int t) { return 60 - t; });
}

TEST_CASE("however the loop is spelled") {
  for (const auto kernel : {await_flag<Wait::fence>, await_flag<Wait::sleep>, await_flag<Wait::uncached_load>,
                            await_flag<Wait::through_leader>, take_odd_lock<true>, take_odd_lock<false>}) {
    check(kernel, [](int) { return 1; });
  }
}

TEST_CASE("a warp's volatile accesses are in lock step") {
  for (const auto kernel : {scan_in_lock_step<false>, scan_in_lock_step<true>})
    check(kernel, [](int t) { return t % 32 + 1; });
}

TEST_CASE("threads may meet from different places") {
  check(meet_at_different_barriers,
        [](int t) { return (t % 3 == 0 ? 0 : 1000) + (t + 1) % 60 * ((t + 1) % 3 == 0 ? 1 : -1); });
  check(meet_at_different_shuffles, [](int t) { return t % 2 == 0 ? 2 * (t + 1) : 999 + t; });
}
