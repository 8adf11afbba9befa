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

template <int count>
struct Words {
  int word[count];
};

template <int count>
__global__ void permute_structs(int* out) {
  __shared__ Words<count> all[64];
  const int t = static_cast<int>(threadIdx.x + blockDim.x * threadIdx.y);
  for (int& word : all[t].word) word = t;
  __syncwarp();
  all[t ^ 3] = all[t];
  __syncwarp();
  out[t] = all[t].word[out[t] % count];
}

// Each row of four threads makes its own number of trips, and every shuffle names the whole warp.
__global__ void sum_rows_of_any_length(int* out) {
  int sum = static_cast<int>(threadIdx.x);
  for (unsigned trip = 0; trip < threadIdx.y % 3; ++trip) sum += __shfl_xor_sync(~0U, sum, 1 << trip, 4);
  out[threadIdx.x + 4 * threadIdx.y] = __shfl_sync(~0U, sum, 3, 4);
}

enum class Reduction { tree, by_first_warp, by_every_warp };

// No barrier follows the read of the result, as in many programs.
template <Reduction kind>
__device__ int block_sum(int value) {
  __shared__ int sums[128];
  const unsigned t = threadIdx.x + blockDim.x * threadIdx.y, lane = t % 32;
  if constexpr (kind == Reduction::tree) {
    sums[t] = value;
    __syncthreads();
    for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
      if (t < step) sums[t] += sums[t + step];
      __syncthreads();
    }
    return sums[0];
  }
  const auto warp_sum = [](int sum) {
    for (int bit = 16; bit > 0; bit /= 2) sum += __shfl_xor_sync(~0U, sum, bit);
    return sum;
  };
  value = warp_sum(value);
  if (lane == 0) sums[t / 32] = value;
  __syncthreads();
  if (kind == Reduction::by_every_warp) return warp_sum(lane < blockDim.x / 32 ? sums[lane] : 0);
  if (t < 32) {
    value = warp_sum(lane < blockDim.x / 32 ? sums[lane] : 0);
    if (lane == 0) sums[0] = value;
  }
  __syncthreads();
  return sums[0];
}

template <Reduction kind, bool waits = false>
__global__ void sum_again_and_again(int* values, int rounds) {
  if (waits && threadIdx.x == 0) {
    while (atomicAdd(values, 0) == 0) continue;
  }
  int value = block_sum<kind>(values[threadIdx.x]);
  for (int round = 0; round < rounds; ++round) value = block_sum<kind>(value / 64 + values[threadIdx.x]);
  values[threadIdx.x] = value;
}

// One barrier a step is too few, but a GPU's warps keep pace.
__global__ void pass_along(int* values, int steps) {
  extern __shared__ int stages[];
  const int t = static_cast<int>(threadIdx.x);
  stages[t] = 0;
  __syncthreads();
  for (int step = 0; step < steps; ++step) {
    int value;
    if (t == 0) {
      value = values[step];
    } else {
      value = stages[t - 1];
    }
    stages[t] = value + 1;
    __syncthreads();
  }
  for (int step = 0; step < steps / 20; ++step) {
    if (t > 10) stages[t] = stages[t - 1];
    __syncthreads();
  }
  values[t] = stages[t];
}

// Each reads a shared value that it may then overwrite, where a barrier would do harm.
__global__ void miss_lanes_that_return(int* out, int count) {
  __shared__ int values[64];
  const int t = static_cast<int>(threadIdx.x);
  values[t] = t;
  __syncthreads();
  if (t < count) out[t] = __shfl_xor_sync(~0U, t, 1);
  const int common = values[40];
  if (t >= count) {
    out[t] = common;
    return;
  }
  values[t] = common;
  __syncthreads();
  out[t] += values[0];
}

__global__ void stop_once_found(int* out, int count) {
  __shared__ int values[64];
  const int t = static_cast<int>(threadIdx.x);
  values[t] = t;
  __syncthreads();
  if (out[63] == 0) {
    if (t == 0) out[63] = 1;
    const int common = values[40];
    if (t < count) values[t] = out[t] = common;
  }
  __syncthreads();
  if (t == 0) out[0] += values[1];
}

// Every thread does the same work, and one that finds it done stops.
__global__ void fill_until_filled(int* values, int count) {
  bool is_done = false;
  for (int i = 0; i < count; ++i) {
    if (!is_done) {
      is_done = values[i] == i + 1;
      values[i] = i + 1;
    }
    __syncthreads();
  }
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

TEST_CASE("a warp reads all the structs that it copies before it writes any") {
  for (const auto kernel : {permute_structs<3>, permute_structs<20>}) check(kernel, [](int t) { return t ^ 3; });
}

TEST_CASE("a shuffle may name absent lanes that it does not read") {
  ManagedVector<int> out(64);
  sum_rows_of_any_length<<<1, dim3(4, 16)>>>(out.data());
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  const int sums[] = {3, 5, 6};
  for (int t = 0; t < 64; ++t) CHECK(out[t] == sums[t / 4 % 3]);
}

TEST_CASE("all warps read a block's sum before the next sum overwrites it") {
  for (const auto kernel :
       {sum_again_and_again<Reduction::tree>, sum_again_and_again<Reduction::by_first_warp>,
        sum_again_and_again<Reduction::by_every_warp>, sum_again_and_again<Reduction::by_first_warp, true>}) {
    ManagedVector<int> values(128, 1);
    kernel<<<1, 128>>>(values.data(), 2);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    CHECK(values == ManagedVector<int>(128, 896));
  }
}

TEST_CASE("all warps read their neighbours before any moves on") {
  ManagedVector<int> values(96);
  pass_along<<<1, 96, 96 * sizeof(int)>>>(values.data(), 40);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  for (int t = 0; t < 96; ++t) CHECK(values[t] == (t <= 11 ? std::min(t + 1, 11) : std::min(t - 1, 40)));
}

TEST_CASE("warps are not held back where that would change the answer") {
  for (const auto& [kernel, first] : {std::pair{&miss_lanes_that_return, 41}, {&stop_once_found, 80}}) {
    ManagedVector<int> out(64);
    kernel<<<1, 64>>>(out.data(), 16);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    CHECK(out[0] == first);
  }
}

TEST_CASE("a warp keeps what it has read, though a later warp reads something else") {
  ManagedVector<int> values(4);
  fill_until_filled<<<1, 128>>>(values.data(), 4);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(values == ManagedVector<int>{1, 2, 3, 4});
}

TEST_CASE("threads may meet from different places") {
  check(meet_at_different_barriers,
        [](int t) { return (t % 3 == 0 ? 0 : 1000) + (t + 1) % 60 * ((t + 1) % 3 == 0 ? 1 : -1); });
  check(meet_at_different_shuffles, [](int t) { return t % 2 == 0 ? 2 * (t + 1) : 999 + t; });
}
