// Races between blocks.
#include <cooperative_groups.h>

#include "planted.hpp"

__global__ void plain_sum(int* total, bool bug) {
  if (threadIdx.x != 0) return;
  if (bug) *total += blockIdx.x + 1;  // finds plain_sum: race
  if (!bug) atomicAdd(total, blockIdx.x + 1);
}
PLANTED(plain_sum) {
  Buffer<int> total(1);
  plain_sum<<<8, 32>>>(total.data, bug);
  total.expect_all(36);
}

__global__ void block_row_forgotten(int* out, bool bug) {
  const int i = blockIdx.y * 64 + global_index();
  out[bug ? global_index() : i] = i;  // finds block_row_forgotten: race
}
PLANTED(block_row_forgotten) {
  Buffer<int> out(128);
  block_row_forgotten<<<dim3(2, 2), 32>>>(out.data, bug);
  out.expect_indices();
}

// The twin gives the first step a launch of its own.
__device__ int scale;
__global__ void block_zero_initialises(int* out, bool set, bool use) {
  if (set && global_index() == 0) scale = 3;  // finds block_zero_initialises: race
  __syncthreads();
  if (use) out[global_index()] = scale;  // finds block_zero_initialises: race
}
PLANTED(block_zero_initialises) {
  Buffer<int> out(128);
  if (!bug) block_zero_initialises<<<1, 1>>>(out.data, true, false);
  block_zero_initialises<<<4, 32>>>(out.data, bug, true);
  out.expect_all(3);
}

// The barrier leaves only the element at the blocks' border in a race.
__global__ void stencil_in_place(const int* in, int* out, int count) {
  const int i = global_index();
  const int right = in[min(i + 1, count - 1)];  // finds stencil_in_place: race
  __syncthreads();
  out[i] = right;  // finds stencil_in_place: race
}
PLANTED(stencil_in_place) {
  Buffer<int> in(128, indices), out(128);
  stencil_in_place<<<2, 64>>>(in.data, bug ? in.data : out.data, 128);
  out.expect_each([](int i) { return i < 127 ? i + 1 : 127; });
}

// Other threads than the one that took the ticket read the sums, so the order passes through a barrier.
__global__ void last_block_fence(int* partial, unsigned* ticket, int* out, bool bug) {
  __shared__ bool last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x + 1;  // finds last_block_fence: race
    if (!bug) __threadfence();
    last = atomicAdd(ticket, 1) == gridDim.x - 1;
    if (!bug) __threadfence();
  }
  __syncthreads();
  if (!last || threadIdx.x >= gridDim.x) return;
  const int sum = partial[threadIdx.x];  // finds last_block_fence: race
  atomicAdd(out, sum);
}
PLANTED(last_block_fence) {
  Buffer<int> partial(8), out(1);
  Buffer<unsigned> ticket(1);
  last_block_fence<<<8, 64>>>(partial.data, ticket.data, out.data, bug);
  out.expect_all(36);
}

__device__ void lock(int* mutex, bool fenced) {
  while (atomicCAS(mutex, 0, 1) != 0) __nanosleep(20);
  if (fenced) __threadfence();
}
__device__ void unlock(int* mutex, bool fenced) {
  if (fenced) __threadfence();
  atomicExch(mutex, 0);
}

__global__ void lock_without_fence(int* mutex, int* total, bool bug) {
  if (threadIdx.x != 0) return;
  lock(mutex, true);
  *total += 1;  // finds lock_without_fence: race
  unlock(mutex, !bug);
}
PLANTED(lock_without_fence) {
  Buffer<int> mutex(1), total(1);
  lock_without_fence<<<8, 32>>>(mutex.data, total.data, bug);
  total.expect_all(8);
}

__global__ void two_locks(int* mutexes, int* total, int lock_count) {
  if (threadIdx.x % 32 != 0) return;
  int* mutex = mutexes + blockIdx.x % lock_count;
  lock(mutex, true);
  *total += 1;  // finds two_locks: race
  unlock(mutex, true);
}
PLANTED(two_locks) {
  Buffer<int> mutexes(2), total(1);
  two_locks<<<4, 64>>>(mutexes.data, total.data, bug ? 2 : 1);
  total.expect_all(8);
}

__global__ void block_scoped_atomic(int* counts, bool bug) {
  atomicAdd_block(&counts[bug ? 0 : blockIdx.x], 1);  // finds block_scoped_atomic: race
}
PLANTED(block_scoped_atomic) {
  Buffer<int> counts(4);
  block_scoped_atomic<<<4, 64>>>(counts.data, bug);
  counts.expect_all(64);
}

// The message is a whole block's, and one thread raises the flag for it.
__global__ void volatile_hand_off(int* message, volatile int* ready, int* out, bool bug) {
  const int t = threadIdx.x;
  if (blockIdx.x == 0) {
    message[t] = t + 1;  // finds volatile_hand_off: race
    __syncthreads();
    if (t != 0) return;
    if (!bug) __threadfence();
    *ready = 1;
  } else {
    if (t == 0) {
      while (*ready == 0) __nanosleep(20);
      if (!bug) __threadfence();
    }
    __syncthreads();
    out[t] = message[t];  // finds volatile_hand_off: race
  }
}
PLANTED(volatile_hand_off) {
  Buffer<int> message(64), ready(1), out(64);
  volatile_hand_off<<<2, 64>>>(message.data, ready.data, out.data, bug);
  out.expect_each([](int i) { return i + 1; });
}

__global__ void fence_too_narrow(int* message, int* ready, int* out, bool bug) {
  if (blockIdx.x == 0) {
    *message = 42;  // finds fence_too_narrow: race
    bug ? __threadfence_block() : __threadfence();
    atomicExch(ready, 1);
  } else {
    while (atomicAdd(ready, 0) == 0) __nanosleep(20);
    __threadfence();
    *out = *message;  // finds fence_too_narrow: race
  }
}
PLANTED(fence_too_narrow) {
  Buffer<int> message(1), ready(1), out(1);
  fence_too_narrow<<<2, 1>>>(message.data, ready.data, out.data, bug);
  out.expect_all(42);
}

__global__ void grid_sync(int* values, int* out, bool bug) {
  const int i = global_index();
  values[i] = i + 1;  // finds grid_sync: race
  bug ? __syncthreads() : cooperative_groups::this_grid().sync();
  out[i] = values[127 - i];  // finds grid_sync: race
}
PLANTED(grid_sync) {
  Buffer<int> values(128), out(128);
  void* arguments[] = {&values.data, &out.data, &bug};
  cudaLaunchCooperativeKernel(grid_sync, dim3(2), dim3(64), arguments);
  out.expect_each([](int i) { return 128 - i; });
}

// Each block agrees with itself. Only in the twin do the blocks agree with each other.
__global__ void global_flag(int* changed, bool bug) {
  if (threadIdx.x % 3 == 0) *changed = bug ? blockIdx.x + 1 : 1;  // finds global_flag: race
}
PLANTED(global_flag) {
  Buffer<int> changed(1);
  global_flag<<<4, 64>>>(changed.data, bug);
  changed.expect_all(1);
}

__device__ void add_by_swapping(double* address, double value) {
  unsigned long long* bits = reinterpret_cast<unsigned long long*>(address);
  unsigned long long seen = *bits, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(bits, assumed, __double_as_longlong(__longlong_as_double(assumed) + value));
  } while (seen != assumed);
}
__global__ void swap_loop(double* total, bool bug) {
  if (bug) *total += global_index() + 1;  // finds swap_loop: race
  if (!bug) add_by_swapping(total, global_index() + 1);
}
PLANTED(swap_loop) {
  Buffer<double> total(1);
  swap_loop<<<4, 32>>>(total.data, bug);
  total.expect_all(128 * 129 / 2);  // NOLINT(bugprone-integer-division)
}

// Most threads read a larger value, and never reach the atomicCAS.
__device__ void raise_by_swapping(float* address, float value) {
  int* bits = reinterpret_cast<int*>(address);
  int seen = *bits;
  while (__int_as_float(seen) < value) {
    const int assumed = seen;
    seen = atomicCAS(bits, assumed, __float_as_int(value));
    if (seen == assumed) break;
  }
}
__global__ void float_maximum(float* maximum, bool bug) {
  const float value = global_index() * 37 % 256;
  if (bug && value > *maximum) *maximum = value;  // finds float_maximum: race
  if (!bug) raise_by_swapping(maximum, value);
}
PLANTED(float_maximum) {
  Buffer<float> maximum(1);
  float_maximum<<<4, 64>>>(maximum.data, bug);
  maximum.expect_all(255);
}

// A plain read beside atomics that starts no atomicCAS loop.
__global__ void slot_read_back(int* count, int* out, bool bug) {
  int slot = atomicAdd(count, 1);  // finds slot_read_back: race
  if (bug) slot = *count - 1;      // finds slot_read_back: race
  atomicAdd(&out[slot], 1);
}
PLANTED(slot_read_back) {
  Buffer<int> count(1), out(8);
  slot_read_back<<<8, 1>>>(count.data, out.data, bug);
  out.expect_all(1);
}
