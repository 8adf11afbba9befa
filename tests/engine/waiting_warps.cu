// Loops that wait, among warp operations and barriers. Each kernel leaves a number for each thread.
#include <doctest/doctest.h>

#include <vector>

namespace {

constexpr int threads = 96;

struct State {
  int lock, count;
  int flags[4][threads];
  int results[threads];
};

__device__ int warp_sum(int value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

__device__ int wait_for(const int* flag) {
  int value = 0;
  do value = *static_cast<const volatile int*>(flag);
  while (value == 0);
  return value;
}

__device__ void publish(int* flag, int value) { *static_cast<volatile int*>(flag) = value; }

__global__ void lock_then_shuffle(State* state) {
  while (atomicCAS(&state->lock, 0, 1) != 0) {
  }
  __threadfence();
  ++state->count;
  __threadfence();
  atomicExch(&state->lock, 0);
  state->results[threadIdx.x] = warp_sum(1 + threadIdx.x / 32);
}

// The odd lanes wait on one side of a branch for what the even ones store on the other, and then the reverse.
__global__ void sides_wait_for_each_other(State* state) {
  const int me = threadIdx.x;
  int value = 0;
  if (me % 2 != 0) {
    value = wait_for(&state->flags[0][me - 1]);
    publish(&state->flags[1][me], value + 1);
  } else {
    publish(&state->flags[0][me], me + 1);
    value = wait_for(&state->flags[1][me + 1]);
  }
  state->results[me] = __shfl_xor_sync(~0U, value, 1);
}

// Each pair of lanes must meet in the ballot, and only then releases the pair before it.
__global__ void pairs_in_a_chain(State* state) {
  const int me = threadIdx.x;
  const unsigned pair = 3U << (me % 32 / 2 * 2);
  int total = 0;
  for (int round = 0; round < 3; ++round) {
    const int value = me + 2 < threads ? wait_for(&state->flags[round][me + 2]) : 1;
    const bool is_whole = __ballot_sync(pair, true) == pair;
    if (me % 2 != 0) wait_for(&state->flags[round][me - 1]);
    publish(&state->flags[round][me], value + (is_whole ? 1 : 0));
    total += value;
  }
  state->results[me] = total;
}

// All of a warp reads one address, but each warp finds another value there.
__global__ void keep_what_was_read_in_turn(State* state) {
  const int warp = threadIdx.x / 32;
  if (warp < 2) wait_for(&state->flags[0][warp + 1]);
  __threadfence();
  const int seen = state->count;
  __syncwarp();
  state->count = seen + 5;
  __threadfence();
  publish(&state->flags[0][warp], 1);
  __syncthreads();
  state->results[threadIdx.x] = seen;
}

__global__ void wait_after_another_barrier(State* state) {
  int value = 0;
  if (threadIdx.x % 3 == 0) {
    __syncthreads();
    value = wait_for(&state->flags[0][threadIdx.x + 1]);
  } else {
    publish(&state->flags[1][threadIdx.x], 1);
    __syncthreads();
    publish(&state->flags[0][threadIdx.x], value = 7 * threadIdx.x);
  }
  __syncthreads();
  state->results[threadIdx.x] = value;
}

// The inner loop ends on its first trip.
__global__ void sleep_in_inner_loop(State* state) {
  if (threadIdx.x == threads - 1) publish(&state->count, 3);
  int value = 0;
  while (value == 0) {
    int naps = state->lock;
    do __nanosleep(10);
    while (naps-- > 0);
    value = *static_cast<volatile int*>(&state->count);
  }
  state->results[threadIdx.x] = warp_sum(value);
}

template <int count>
__device__ int count_up(int value, const volatile int* zero) {
  if constexpr (count > 0) return count_up<count - 1>(value + *zero + 1, zero);
  return value;
}

// The barrier is not taken, and much code follows it.
__global__ void wait_and_return(State* state) {
  if (threadIdx.x < 32) {
    state->results[threadIdx.x] = wait_for(&state->count);
    return;
  }
  if (state->lock != 0) __syncthreads();
  publish(&state->count, state->results[threadIdx.x] = count_up<60>(0, &state->lock));
}

template <class Expected>
void check(void (*kernel)(State*), Expected expected) {
  State* state = nullptr;
  cudaMallocManaged(&state, sizeof *state);
  *state = {};
  kernel<<<1, threads>>>(state);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  std::vector<int> wanted(threads);
  for (int thread = 0; thread < threads; ++thread) wanted[thread] = expected(thread, *state);
  CHECK(std::vector<int>(state->results, state->results + threads) == wanted);
  cudaFree(state);
}

}  // namespace

TEST_CASE("lanes meet in a shuffle after each has held a lock") {
  check(lock_then_shuffle, [](int thread, const State& state) { return state.count / 3 * (1 + thread / 32); });
}

TEST_CASE("the two sides of a branch wait for each other") {
  check(sides_wait_for_each_other, [](int thread, const State&) { return thread + 1; });
}

TEST_CASE("a ballot waits for the lanes in its mask, and for no others") {
  check(pairs_in_a_chain, [](int thread, const State&) { return 3 * (threads / 2 - thread / 2); });
}

TEST_CASE("each warp keeps the value that it read in its turn") {
  check(keep_what_was_read_in_turn, [](int thread, const State&) { return 5 * (2 - thread / 32); });
}

TEST_CASE("a thread waits for one that has passed another barrier") {
  check(wait_after_another_barrier, [](int thread, const State&) { return 7 * (thread + (thread % 3 == 0 ? 1 : 0)); });
}

TEST_CASE("a warp pauses in the loop round the one that sleeps") {
  check(sleep_in_inner_loop, [](int, const State&) { return 96; });
}

TEST_CASE("a warp that waits and returns holds no other at a barrier that the source lacks") {
  check(wait_and_return, [](int, const State&) { return 60; });
}
