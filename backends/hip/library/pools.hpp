// Memory pools, over hipMalloc and events. ROCm's own count and trim differently in each release, and those of 5.2
// crash on the default stream and hang when a stream is destroyed.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "../../common/runtime/copies.hpp"
#include "rocm.hpp"

namespace lockstep::detail::runtime {

struct FreeBlock {
  char* begin;
  size_t bytes;
  cudaStream_t stream;  // That in which it was freed.
  hipEvent_t freed;     // Null if nothing uses it any more.
};

struct Pool {
  int device;
  size_t most_bytes = 0;  // Zero for no limit.
  bool is_default = false, is_destroyed = false;
  int reuse[3] = {1, 1, 1};  // By cudaMemPoolAttr.
  uint64_t threshold = 0, reserved = 0, most_reserved = 0, used = 0, most_used = 0;
  std::map<int, cudaMemAccessFlags> access = {};
  std::vector<FreeBlock> free_blocks = {};

  char* allocate(size_t bytes, cudaStream_t stream, size_t& block_bytes);

  // Releases the blocks that no queued work uses, as long as so many bytes stay reserved. ROCm waits for the device.
  void trim(uint64_t bytes_to_keep);
};

struct UsedBlock {
  std::shared_ptr<Pool> pool;  // A block outlives its pool.
  size_t bytes, asked;
};

struct Pools {
  std::map<cudaMemPool_t, std::shared_ptr<Pool>> by_handle;
  std::map<int, cudaMemPool_t> defaults, currents;
  std::map<void*, UsedBlock> used_blocks;
  uintptr_t last_handle = 4096;

  cudaMemPool_t add(const Pool& pool);
  const std::shared_ptr<Pool>& find(cudaMemPool_t handle) const;
  cudaMemPool_t default_of(int device);
  cudaMemPool_t current_of(int device);
  void* allocate(cudaMemPool_t handle, size_t bytes, cudaStream_t stream);
};

// False if the pointer is no pool's.
bool return_to_pool(void* pointer, cudaStream_t stream, Timing timing);

// Those of the device in use.
enum class Trim { to_thresholds, all };
void trim_pools(Trim how_far);

// The device is idle.
void destroy_pools_of(int device);

}  // namespace lockstep::detail::runtime
