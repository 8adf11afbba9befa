// Another device's memory, with and without access to it.
#include <stdlib.h>

#include "planted.hpp"

// Before the first call of the runtime.
static void have_two_devices() { setenv("LOCKSTEP_DEVICES", "2", 1); }

static void give_access(int device, int peer) {
  cudaSetDevice(device);
  cudaDeviceEnablePeerAccess(peer, 0);
}

__global__ void peer_unopened(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];  // finds peer_unopened: peer-access, once
}
PLANTED(peer_unopened) {
  have_two_devices();
  Buffer<int> in(32, indices);
  cudaDeviceSynchronize();
  if (!bug) give_access(1, 0);
  cudaSetDevice(1);
  Buffer<int> out(32);
  peer_unopened<<<1, 32>>>(in.data, out.data);
  out.expect_indices();
}

__global__ void peer_wrong_way(int* counter) {
  atomicAdd_system(counter, 1);  // finds peer_wrong_way: peer-access, once
}
PLANTED(peer_wrong_way) {
  have_two_devices();
  cudaSetDevice(1);
  Buffer<int> counter(1);
  cudaDeviceSynchronize();
  bug ? give_access(1, 0) : give_access(0, 1);
  cudaSetDevice(0);
  peer_wrong_way<<<1, 32>>>(counter.data);
  cudaDeviceDisablePeerAccess(1);
  cudaGetLastError();
  counter.expect_all(32);
}

__global__ void peer_pool(int* out) {
  out[threadIdx.x] = 1;  // finds peer_pool: peer-access, once
}
PLANTED(peer_pool) {
  have_two_devices();
  int* block = nullptr;
  cudaMemPool_t pool = nullptr;
  cudaMallocAsync(&block, 32 * sizeof(int), nullptr);  // allocates peer_pool
  cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaDeviceSynchronize();
  give_access(1, 0);
  const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 1}, cudaMemAccessFlagsProtReadWrite};
  if (!bug) cudaMemPoolSetAccess(pool, &access, 1);
  peer_pool<<<1, 32>>>(block);
  finish();
  cudaFree(block);
}

// The twin asks the right device for the address. Constants and pinned memory are every device's.
__device__ int peer_table[32];
__device__ const int peer_weights[2] = {3, 4};
__global__ void peer_symbol(int* table, int* pinned) {
  table[threadIdx.x] = peer_weights[threadIdx.x % 2];  // finds peer_symbol: peer-access, once
  pinned[threadIdx.x] = peer_table[threadIdx.x];
}
PLANTED(peer_symbol) {
  have_two_devices();
  int* pinned = nullptr;
  void* table = nullptr;
  cudaMallocHost(&pinned, 32 * sizeof(int));
  cudaSetDevice(bug ? 0 : 1);
  cudaGetSymbolAddress(&table, peer_table);
  cudaSetDevice(1);
  peer_symbol<<<1, 32>>>(static_cast<int*>(table), pinned);
  finish();
  expect(pinned[30] == 3 && pinned[31] == 4, "the name and the address lead to one variable");
  cudaFreeHost(pinned);
}

__global__ void make_on_heap(int** slot) { *slot = new int(7); }
__global__ void peer_heap(int* const* slot, int* out) {
  *out = **slot;  // finds peer_heap: peer-access, once
}
__global__ void free_on_heap(int* const* slot) { delete *slot; }
PLANTED(peer_heap) {
  have_two_devices();
  int** slot = nullptr;
  cudaMallocHost(&slot, sizeof(int*));
  make_on_heap<<<1, 1>>>(slot);
  cudaDeviceSynchronize();
  if (!bug) give_access(1, 0);
  cudaSetDevice(1);
  Buffer<int> out(1);
  peer_heap<<<1, 1>>>(slot, out.data);
  out.expect_all(7);
  cudaSetDevice(0);
  free_on_heap<<<1, 1>>>(slot);
  cudaFreeHost(slot);
}
