// Barriers and warp operations that their threads do not all reach.
#include "planted.hpp"

__global__ void barrier_in_each_branch(int* out, bool bug) {
  const int t = threadIdx.x;
  if (t % 2 == 0) {
    out[t] = 1;
    if (bug) __syncthreads();  // finds barrier_in_each_branch: barrier
    out[t] += 2;
  } else {
    atomicAdd(&out[t], 2);
    if (bug) __syncthreads();  // finds barrier_in_each_branch: barrier
    atomicAdd(&out[t], 1);
  }
  if (!bug) __syncthreads();
}
PLANTED(barrier_in_each_branch) {
  Buffer<int> out(64);
  barrier_in_each_branch<<<1, 64>>>(out.data, bug);
  out.expect_all(3);
}

// The twin's spare threads return, which is allowed.
__global__ void barrier_inside_guard(int* out, int count, bool bug) {
  const int i = global_index();
  if (!bug && i >= count) return;
  if (i < count) {
    out[i] = i;
    __syncthreads();  // finds barrier_inside_guard: barrier
    out[i] += 1;
  }
  __syncthreads();  // finds barrier_inside_guard: barrier
  if (i < count) out[i] -= 1;
}
PLANTED(barrier_inside_guard) {
  Buffer<int> out(100);
  barrier_inside_guard<<<2, 64>>>(out.data, 100, bug);
  out.expect_indices();
}

// Each warp stays together, and the first makes one more trip than the second.
__global__ void uneven_trips(int* out, int count, bool bug) {
  const int t = threadIdx.x;
  for (int base = 0; base + (bug ? t : 0) < count; base += 64) {
    if (base + t < count) out[base + t] = base;
    __syncthreads();  // finds uneven_trips: barrier
  }
  __syncthreads();  // finds uneven_trips: barrier
  for (int i = t; i < count; i += 64) out[i] += t;
}
PLANTED(uneven_trips) {
  Buffer<int> out(160);
  uneven_trips<<<1, 64>>>(out.data, 160, bug);
  out.expect_indices();
}

__device__ int count_in_block(bool vote) {
  return __syncthreads_count(vote);  // finds barrier_in_helper: barrier
}
__global__ void barrier_in_helper(int* out, bool bug) {
  int count = 0;
  if (!bug || threadIdx.x == 0) count = count_in_block(threadIdx.x < 10);
  __syncthreads();  // finds barrier_in_helper: barrier
  out[threadIdx.x] = count;
}
PLANTED(barrier_in_helper) {
  Buffer<int> out(64);
  barrier_in_helper<<<1, 64>>>(out.data, bug);
  out.expect_all(10);
}

__global__ void full_mask_in_branch(int* out, unsigned mask) {
  int value = threadIdx.x;
  if (threadIdx.x < 16) value = __shfl_xor_sync(mask, value, 1);  // finds full_mask_in_branch: warp
  __syncthreads();
  out[threadIdx.x] = value;
}
PLANTED(full_mask_in_branch) {
  Buffer<int> out(32);
  full_mask_in_branch<<<1, 32>>>(out.data, bug ? all_lanes : 0xffff);
  out.expect_each([](int i) { return i < 16 ? i ^ 1 : i; });
}

// The twin's spare lanes return, which is allowed though they are in the mask.
__global__ void syncwarp_inside_guard(int* out, int count, bool bug) {
  const int t = threadIdx.x;
  if (!bug && t >= count) return;
  if (t < count) {
    out[t] = t;
    __syncwarp();  // finds syncwarp_inside_guard: warp
  }
  __syncthreads();
  if (t < count) out[t] += 1;
}
PLANTED(syncwarp_inside_guard) {
  Buffer<int> out(50);
  syncwarp_inside_guard<<<1, 64>>>(out.data, 50, bug);
  out.expect_each([](int i) { return i + 1; });
}

// The groups' masks overlap by a lane each way.
__global__ void masks_disagree(int* out, unsigned low, unsigned high) {
  const int t = threadIdx.x;
  out[t] = __any_sync(t < 16 ? low : high, t == 3);  // finds masks_disagree: warp
}
PLANTED(masks_disagree) {
  Buffer<int> out(32);
  masks_disagree<<<1, 32>>>(out.data, bug ? 0x0001ffff : 0x0000ffff, bug ? 0xffff8000 : 0xffff0000);
  out.expect_each([](int i) { return i < 16; });
}

__global__ void caller_outside_mask(int* out, unsigned mask) {
  const int t = threadIdx.x;
  if (t < 20) out[t] = __popc(__ballot_sync(mask, t % 2));  // finds caller_outside_mask: warp
}
PLANTED(caller_outside_mask) {
  Buffer<int> out(20);
  caller_outside_mask<<<1, 32>>>(out.data, (1u << (bug ? 19 : 20)) - 1);
  out.expect_all(10);
}

// In the twin, a lane whose source is past the width keeps its own value, which is allowed.
__global__ void source_outside_mask(int* out, int width) {
  int sum = threadIdx.x;
  if (threadIdx.x >= 16) return;
  for (int step = 8; step > 0; step /= 2) {
    sum += __shfl_down_sync(0xffff, sum, step, width);  // finds source_outside_mask: warp
  }
  atomicMax(out, threadIdx.x == 0 ? sum : 0);
}
PLANTED(source_outside_mask) {
  Buffer<int> out(1);
  source_outside_mask<<<1, 32>>>(out.data, bug ? 32 : 16);
  out.expect_all(120);
}

__global__ void leader_outside_mask(int* out, bool bug) {
  const int t = threadIdx.x;
  const unsigned odd = __ballot_sync(all_lanes, t % 2);
  const int leader = bug ? 0 : __ffs(odd) - 1;
  if (t % 2) out[t / 2] = __shfl_sync(odd, t + 10, leader);  // finds leader_outside_mask: warp
}
PLANTED(leader_outside_mask) {
  Buffer<int> out(16);
  leader_outside_mask<<<1, 32>>>(out.data, bug);
  out.expect_all(11);
}
