// libcu++'s atomics, barriers, latches, semaphores and pipelines, also with cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <algorithm>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <numeric>

#include "compare.hpp"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace {

namespace cg = cooperative_groups;

constexpr int threads = 96, blocks = 5, tiles = 6;
constexpr auto block_scope = cuda::thread_scope_block, device_scope = cuda::thread_scope_device;
using Barrier = cuda::barrier<block_scope>;

struct Atomics {
  cuda::atomic<int, device_scope> sum{0}, highest{0}, reduced{0}, places{0};
  cuda::atomic<unsigned char, device_scope> small{0};
  cuda::atomic<double> real{0};
  cuda::atomic<bool, device_scope> is_sent{false};
  cuda::binary_semaphore<device_scope> lock{1};
  cuda::latch<device_scope> arrived{blocks};
  cuda::barrier<device_scope> meeting{blocks};
  int message = 0, guarded = 0, marks[blocks] = {};
};

__global__ void construct(Atomics* atomics) { new (atomics) Atomics; }

__global__ void count(Atomics* atomics, int* seen) {
  const int index = blockIdx.x * threads + threadIdx.x;
  atomics->sum += index;
  atomics->highest.fetch_max(index, cuda::std::memory_order_relaxed);
  atomics->small.fetch_add(1);
  for (double old = atomics->real; !atomics->real.compare_exchange_weak(old, old + 0.5);) continue;
  atomics->lock.acquire();
  ++atomics->guarded;
  atomics->lock.release();
  // Without it, the kernel never ends on an H100.
  __syncwarp();
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  cg::reduce_update_async(warp, atomics->reduced, 2, cg::plus<int>());
  seen[cg::exclusive_scan_update(warp, atomics->places, 1)] = 1;
}

// The first block waits for the last.
__global__ void between_blocks(Atomics* atomics, int* out) {
  if (blockIdx.x == blocks - 1) {
    atomics->message = 42;
    atomics->is_sent.store(true, cuda::std::memory_order_release);
    atomics->is_sent.notify_all();
  }
  atomics->is_sent.wait(false, cuda::std::memory_order_acquire);
  atomics->marks[blockIdx.x] = atomics->message;
  atomics->arrived.arrive_and_wait();
  const int next = atomics->marks[(blockIdx.x + 1) % blocks];
  atomics->meeting.arrive_and_wait();
  atomics->marks[blockIdx.x] = 0;
  out[blockIdx.x] = next;
}

__global__ void report(Atomics* atomics, int* out) {
  for (const int value : {atomics->sum.load(), atomics->highest.load(), int{atomics->small.load()},
                          static_cast<int>(atomics->real.load()), atomics->guarded, atomics->reduced.load()}) {
    *out++ = value;
  }
}

void atomics() {
  constexpr int all = threads * blocks;
  const Array<Atomics> state(1);
  const Array<int> seen(all), messages(blocks), totals(6);
  construct<<<1, 1>>>(state.begin());
  count<<<blocks, threads>>>(state.begin(), seen.begin());
  between_blocks<<<blocks, 1>>>(state.begin(), messages.begin());
  report<<<1, 1>>>(state.begin(), totals.begin());
  expect(totals.begins_with({all * (all - 1) / 2, all - 1, all % 256, all / 2, all, 2 * all}),
         "atomics and a semaphore");
  expect(seen.begins_with(std::vector<int>(all, 1)), "exclusive_scan_update");
  expect(messages.begins_with(std::vector<int>(blocks, 42)), "waiting for other blocks");
}

// Each of these kernels reverses every tile of its block.
__device__ int place(int tile) { return (blockIdx.x * tiles + tile) * threads; }
__device__ int opposite() { return threads - 1 - threadIdx.x; }

__global__ void by_barrier(const int* in, int* out) {
  __shared__ Barrier barrier;
  __shared__ alignas(16) int buffer[threads];
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, threads);
  block.sync();
  for (int tile = 0; tile < tiles; ++tile) {
    cuda::memcpy_async(block, buffer, in + place(tile), cuda::aligned_size_t<16>(sizeof buffer), barrier);
    barrier.arrive_and_wait();
    const int value = buffer[opposite()];
    Barrier::arrival_token token = barrier.arrive();
    out[place(tile) + threadIdx.x] = value;
    barrier.wait(std::move(token));
  }
}

// With producers, the first warp copies and the others read.
template <bool has_producers>
__global__ void by_pipeline(const int* in, int* out) {
  __shared__ cuda::pipeline_shared_state<block_scope, 2> state;
  __shared__ int buffers[2][threads];
  const cg::thread_block block = cg::this_thread_block();
  const bool produces = !has_producers || threadIdx.x < 32, consumes = !has_producers || !produces;
  const int producers = has_producers ? 32 : threads, first = has_producers ? 32 : 0;
  auto pipeline = has_producers ? cuda::make_pipeline(block, &state, 32) : cuda::make_pipeline(block, &state);
  for (int tile = 0, fetched = 0; tile < tiles; ++tile) {
    for (; produces && fetched < tiles && fetched < tile + 2; ++fetched) {
      pipeline.producer_acquire();
      for (int i = threadIdx.x; i < threads; i += producers)
        cuda::memcpy_async(&buffers[fetched % 2][i], in + place(fetched) + i, sizeof(int), pipeline);
      pipeline.producer_commit();
    }
    if (!consumes) continue;
    pipeline.consumer_wait();
    for (int i = threadIdx.x - first; i < threads; i += threads - first)
      out[place(tile) + i] = buffers[tile % 2][threads - 1 - i];
#ifndef CCCL_VERSION
    // In libcu++ 1.8, only a pipeline with producers makes them wait for the release.
    if (!has_producers) block.sync();
#endif
    pipeline.consumer_release();
  }
}

__global__ void by_own_pipeline(const int* in, int* out) {
  __shared__ int buffers[tiles][threads];
  cuda::pipeline<cuda::thread_scope_thread> pipeline = cuda::make_pipeline();
  for (int tile = 0; tile < tiles; ++tile) {
    pipeline.producer_acquire();
    cuda::memcpy_async(&buffers[tile][threadIdx.x], in + place(tile) + threadIdx.x, sizeof(int), pipeline);
    pipeline.producer_commit();
  }
  for (int tile = 0; tile < tiles; ++tile) {
    pipeline.consumer_wait();
    __syncthreads();
    out[place(tile) + threadIdx.x] = buffers[tile][opposite()];
    pipeline.consumer_release();
  }
}

__global__ void by_group(const int* in, int* out) {
  __shared__ alignas(16) int buffer[threads];
  const cg::thread_block block = cg::this_thread_block();
  for (int tile = 0; tile < tiles; ++tile) {
    cg::memcpy_async(block, buffer, in + place(tile), cuda::aligned_size_t<16>(sizeof buffer));
    cg::wait(block);
    out[place(tile) + threadIdx.x] = buffer[opposite()];
    block.sync();
  }
}

// Each thread fills a slot, and a semaphore of the slot tells its reader.
__global__ void by_semaphores(const int* in, int* out) {
  using Semaphore = cuda::counting_semaphore<block_scope>;
  __shared__ alignas(Semaphore) char storage[threads * sizeof(Semaphore)];
  __shared__ int buffers[tiles][threads];
  auto* filled = reinterpret_cast<Semaphore*>(storage);
  new (filled + threadIdx.x) Semaphore(0);
  __syncthreads();
  for (int tile = 0; tile < tiles; ++tile) {
    buffers[tile][threadIdx.x] = in[place(tile) + threadIdx.x];
    filled[threadIdx.x].release();
    filled[opposite()].acquire();
    out[place(tile) + threadIdx.x] = buffers[tile][opposite()];
  }
}

void reverse(void (*kernel)(const int*, int*), const char* name) {
  std::vector<int> values(blocks * tiles * threads);
  std::iota(values.begin(), values.end(), 1);
  const Array<int> in(values), out(values.size());
  for (auto tile = values.begin(); tile != values.end(); tile += threads) std::reverse(tile, tile + threads);
  kernel<<<blocks, threads>>>(in.begin(), out.begin());
  expect(out.begins_with(values), name);
}

}  // namespace

int main() {
  atomics();
  reverse(by_barrier, "memcpy_async with a barrier");
  reverse(by_pipeline<false>, "a pipeline");
  reverse(by_pipeline<true>, "a pipeline with producers and consumers");
  reverse(by_own_pipeline, "a pipeline for each thread");
  reverse(by_group, "memcpy_async of cooperative groups");
  reverse(by_semaphores, "counting semaphores");
  return verdict();
}
