// Races between the threads of one block. Where the order of the threads could turn a race into a read of unwritten
// memory, the memory is written first.
#include "planted.hpp"

// Each thread reads what a later thread writes.
__global__ void read_before_barrier(int* out, bool bug) {
  __shared__ int tile[64];
  const int t = threadIdx.x;
  tile[t] = -1;
  __syncthreads();
  tile[t] = t;  // finds read_before_barrier: race
  if (!bug) __syncthreads();
  if (t < 32) out[t] = tile[t + 32];  // finds read_before_barrier: race
}
PLANTED(read_before_barrier) {
  Buffer<int> out(32);
  read_before_barrier<<<1, 64>>>(out.data, bug);
  out.expect_each([](int i) { return i + 32; });
}

__global__ void transpose_tile(int* out, bool bug) {
  __shared__ int tile[16][17];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = -1;
  __syncthreads();
  tile[y][x] = y * 16 + x;  // finds transpose_tile: race
  if (!bug) __syncthreads();
  out[y * 16 + x] = tile[x][y];  // finds transpose_tile: race
}
PLANTED(transpose_tile) {
  Buffer<int> out(256);
  transpose_tile<<<1, dim3(16, 16)>>>(out.data, bug);
  out.expect_each([](int i) { return i % 16 * 16 + i / 16; });
}

__global__ void write_after_read(const int* in, int* out, int tiles, bool bug) {
  extern __shared__ int staged[];
  const int t = threadIdx.x;
  int sum = 0;
  for (int k = 0; k < tiles; ++k) {
    staged[t] = in[k * 64 + t];  // finds write_after_read: race
    __syncthreads();
    sum += staged[63 - t];  // finds write_after_read: race
    if (!bug) __syncthreads();
  }
  out[t] = sum;
}
PLANTED(write_after_read) {
  Buffer<int> in(192, indices), out(64);
  write_after_read<<<1, 64, out.bytes()>>>(in.data, out.data, 3, bug);
  out.expect_each([](int i) { return 192 + 3 * (63 - i); });
}

// The writer reads too, and last, which must not hide the other readers.
__global__ void broadcast_overwritten(int* out, bool bug) {
  __shared__ int pivot;
  const int t = threadIdx.x;
  if (t == 95) pivot = 5;
  __syncthreads();
  out[t] = pivot;  // finds broadcast_overwritten: race
  if (!bug) __syncthreads();
  if (t == 95) pivot = 6;  // finds broadcast_overwritten: race
  __syncthreads();
  out[t] += pivot;
}
PLANTED(broadcast_overwritten) {
  Buffer<int> out(96);
  broadcast_overwritten<<<1, 96>>>(out.data, bug);
  out.expect_all(11);
}

__global__ void counter_reset(int* out, int rounds, bool bug) {
  __shared__ int count;
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x == 0) count = 0;  // finds counter_reset: race
    if (!bug || round == 0) __syncthreads();
    atomicAdd(&count, 1);  // finds counter_reset: race
    __syncthreads();
    if (threadIdx.x == 0) out[round] = count;
    __syncthreads();
  }
}
PLANTED(counter_reset) {
  Buffer<int> out(2);
  counter_reset<<<1, 128>>>(out.data, 2, bug);
  out.expect_all(128);
}

__global__ void warp_synchronous(int* out, bool bug) {
  __shared__ int sums[32];
  const int t = threadIdx.x;
  sums[t] = t;
  __syncthreads();
  for (int step = 16; step > 0; step /= 2) {
    if (t < step) sums[t] += sums[t + step];  // finds warp_synchronous: race
    if (!bug) __syncwarp();
  }
  if (t == 0) *out = sums[0];
}
PLANTED(warp_synchronous) {
  Buffer<int> out(1);
  warp_synchronous<<<1, 32>>>(out.data, bug);
  out.expect_all(496);
}

__device__ void reduce_last_warp(volatile int* sums, int t, bool bug) {
  for (int step = 32; step > 0; step /= 2) {
    const int sum = sums[t] + sums[t + step];  // finds warp_volatile: race
    if (!bug) __syncwarp();
    sums[t] = sum;  // finds warp_volatile: race
    if (!bug) __syncwarp();
  }
}
__global__ void warp_volatile(int* out, bool bug) {
  __shared__ int sums[64];
  const int t = threadIdx.x;
  sums[t] = t;
  __syncthreads();
  if (t < 32) reduce_last_warp(sums, t, bug);
  if (t == 0) *out = sums[0];
}
PLANTED(warp_volatile) {
  Buffer<int> out(1);
  warp_volatile<<<1, 64>>>(out.data, bug);
  out.expect_all(2016);
}

// Each half of the warp synchronises with itself, which is enough for the twin's exchange.
__global__ void half_warp_masks(int* out, int distance) {
  __shared__ int slots[32];
  const int t = threadIdx.x;
  slots[t] = -1;
  __syncthreads();
  slots[t] = t;  // finds half_warp_masks: race
  __syncwarp(t < 16 ? 0x0000ffff : 0xffff0000);
  out[t] = slots[t ^ distance];  // finds half_warp_masks: race
}
PLANTED(half_warp_masks) {
  Buffer<int> out(32);
  half_warp_masks<<<1, 32>>>(out.data, bug ? 16 : 8);
  out.expect_each([](int i) { return i ^ 8; });
}

__global__ void syncwarp_across_warps(int* out, int distance) {
  __shared__ int slots[64];
  const int t = threadIdx.x;
  slots[t] = -1;
  __syncthreads();
  slots[t] = t;  // finds syncwarp_across_warps: race
  __syncwarp();
  out[t] = slots[t ^ distance];  // finds syncwarp_across_warps: race
}
PLANTED(syncwarp_across_warps) {
  Buffer<int> out(64);
  syncwarp_across_warps<<<1, 64>>>(out.data, bug ? 32 : 16);
  out.expect_each([](int i) { return i ^ 16; });
}

// In the twin, four threads write the four bytes of one word, in both spaces.
__global__ void char_neighbours(char* out, int threads_per_byte) {
  __shared__ char marks[64];
  const int t = threadIdx.x;
  marks[t / threads_per_byte] = char(t);  // finds char_neighbours: race
  __syncthreads();
  out[t] = marks[t / threads_per_byte];
}
PLANTED(char_neighbours) {
  Buffer<char> out(64);
  char_neighbours<<<1, 64>>>(out.data, bug ? 2 : 1);
  out.expect_indices();
}

struct Body {
  int position[3], velocity[3];
};

// The race is on the last member alone.
__global__ void struct_copy(const Body* in, Body* out, bool bug) {
  __shared__ Body bodies[64];
  const int t = threadIdx.x;
  bodies[t] = in[t];
  __syncthreads();
  bodies[t].velocity[2] = -1;  // finds struct_copy: race
  if (!bug) __syncthreads();
  out[63 - t] = bodies[63 - t];  // finds struct_copy: race
}
PLANTED(struct_copy) {
  Buffer<int> in(384, indices), out(384);
  struct_copy<<<1, 64>>>(reinterpret_cast<Body*>(in.data), reinterpret_cast<Body*>(out.data), bug);
  out.expect_each([](int i) { return i % 6 == 5 ? -1 : i; });
}

// A fence is no barrier. The twin's barrier is a voting one, and orders global memory.
__global__ void fence_for_barrier(int* values, bool bug) {
  const int t = threadIdx.x;
  const int next = values[(t + 1) % 64];  // finds fence_for_barrier: race
  __threadfence();
  if (!bug) __syncthreads_or(next);
  values[t] = next;  // finds fence_for_barrier: race
}
PLANTED(fence_for_barrier) {
  Buffer<int> values(64, indices);
  fence_for_barrier<<<1, 64>>>(values.data, bug);
  values.expect_each([](int i) { return (i + 1) % 64; });
}

__global__ void shared_flag(int* out, bool bug) {
  __shared__ int found;
  const int t = threadIdx.x;
  if (t == 0) found = 0;
  __syncthreads();
  if (t % 5 == 1) found = bug ? t : 1;  // finds shared_flag: race
  __syncthreads();
  out[t] = found;
}
PLANTED(shared_flag) {
  Buffer<int> out(96);
  shared_flag<<<1, 96>>>(out.data, bug);
  out.expect_all(1);
}

__global__ void hand_off_between_warps(int* out, bool bug) {
  __shared__ int message;
  __shared__ volatile int ready;
  if (threadIdx.x == 0) {
    message = 0;
    ready = 0;
  }
  __syncthreads();
  if (threadIdx.x == 32) {
    message = 42;  // finds hand_off_between_warps: race
    if (!bug) __threadfence_block();
    ready = 1;
  } else if (threadIdx.x == 0) {
    while (ready == 0) __nanosleep(20);
    if (!bug) __threadfence_block();
    *out = message;  // finds hand_off_between_warps: race
  }
}
PLANTED(hand_off_between_warps) {
  Buffer<int> out(1);
  hand_off_between_warps<<<1, 64>>>(out.data, bug);
  out.expect_all(42);
}
