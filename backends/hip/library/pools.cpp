#include "pools.hpp"

#include <algorithm>

#include "../../common/runtime/pool_blocks.hpp"
#include "allocations.hpp"

namespace lockstep::detail::runtime {
namespace {

void forget_event(FreeBlock& block) {
  if (block.freed != nullptr) succeeds(hipEventDestroy(block.freed));
  block.freed = nullptr;
}

bool is_unused(FreeBlock& block) {
  if (block.freed != nullptr && succeeds(hipEventQuery(block.freed))) forget_event(block);
  return block.freed == nullptr;
}

}  // namespace

char* Pool::allocate(size_t bytes, cudaStream_t stream, size_t& block_bytes) {
  size_t outgrown = 0;
  for (auto block = free_blocks.begin(); block != free_blocks.end(); ++block) {
    if (block->bytes < bytes) outgrown = std::max(outgrown, block->bytes);
    if (!block_suits(block->bytes, bytes)) continue;
    if (!is_unused(*block)) {
      if (block->stream != stream) continue;
      // One handle may stand for several streams: those of threads, of devices, or made one after another.
      check(hipStreamWaitEvent(stream, block->freed, 0));
    }
    forget_event(*block);
    char* const begin = block->begin;
    block_bytes = block->bytes;
    free_blocks.erase(block);
    return begin;
  }

  // Outgrown blocks stay, since releasing one would wait for the device.
  const auto grow = [&](size_t size) {
    require(size <= PTRDIFF_MAX && (most_bytes == 0 || reserved + size <= most_bytes), cudaErrorMemoryAllocation);
    const OnDevice on_device(device);
    block_bytes = size;
    return allocate_unrecorded(size);
  };
  char* begin = nullptr;
  try {
    begin = grow(most_bytes == 0 ? new_block_bytes(bytes, outgrown) : bytes);
  } catch (const Failure&) {
    trim(0);
    begin = grow(bytes);
  }
  most_reserved = std::max(most_reserved, reserved += block_bytes);
  return begin;
}

void Pool::trim(uint64_t bytes_to_keep) {
  for (auto block = free_blocks.begin(); block != free_blocks.end();) {
    if (reserved - block->bytes < bytes_to_keep || !is_unused(*block)) {
      ++block;
      continue;
    }
    succeeds(after_all_work(hipFree, block->begin));
    reserved -= block->bytes;
    block = free_blocks.erase(block);
  }
}

// A handle is never reused, so a stale one gives an error.
cudaMemPool_t Pools::add(const Pool& pool) {
  const auto handle = reinterpret_cast<cudaMemPool_t>(last_handle += 16);  // NOLINT(performance-no-int-to-ptr)
  by_handle.emplace(handle, std::make_shared<Pool>(pool));
  return handle;
}

const std::shared_ptr<Pool>& Pools::find(cudaMemPool_t handle) const {
  const auto entry = by_handle.find(handle);
  require(entry != by_handle.end() && !entry->second->is_destroyed);
  return entry->second;
}

cudaMemPool_t Pools::default_of(int device) {
  require_device(device);
  cudaMemPool_t& handle = defaults[device];
  if (handle == nullptr) handle = add({device, 0, true});
  return handle;
}

cudaMemPool_t Pools::current_of(int device) {
  const auto chosen = currents.find(device);
  return chosen != currents.end() ? chosen->second : default_of(device);
}

void* Pools::allocate(cudaMemPool_t handle, size_t bytes, cudaStream_t stream) {
  const std::shared_ptr<Pool>& pool = find(handle);
  if (bytes == 0) return nullptr;
  size_t block_bytes = 0;
  char* const begin = pool->allocate(bytes, stream, block_bytes);
  used_blocks[begin] = {pool, block_bytes, bytes};
  pool->most_used = std::max(pool->most_used, pool->used += bytes);
  return begin;
}

bool return_to_pool(void* pointer, cudaStream_t stream, Timing timing) {
  Locked<Pools> pools;
  const auto entry = pools->used_blocks.find(pointer);
  if (entry == pools->used_blocks.end()) {
    for (const auto& [handle, pool] : pools->by_handle) {
      for (const FreeBlock& block : pool->free_blocks) require(block.begin != pointer);
    }
    return false;
  }
  FreeBlock block{static_cast<char*>(pointer), entry->second.bytes, stream, nullptr};
  if (timing == Timing::asynchronous) {
    const OnDevice on_device(device_of(stream));
    check(hipEventCreateWithFlags(&block.freed, hipEventDisableTiming));
    const hipError_t result = hipEventRecord(block.freed, stream);
    if (result != hipSuccess) forget_event(block);
    check(result);
  }
  const std::shared_ptr<Pool> pool = entry->second.pool;
  pool->used -= entry->second.asked;
  pool->free_blocks.push_back(block);
  pools->used_blocks.erase(entry);
  if (timing == Timing::synchronous) pool->trim(pool->threshold);
  return true;
}

void trim_pools(Trim how_far) {
  const int device = device_in_use();
  Locked<Pools> pools;
  for (auto entry = pools->by_handle.begin(); entry != pools->by_handle.end();) {
    Pool& pool = *entry->second;
    if (pool.device == device) pool.trim(how_far == Trim::all ? 0 : pool.threshold);
    entry = pool.is_destroyed && pool.reserved == 0 ? pools->by_handle.erase(entry) : std::next(entry);
  }
}

void destroy_pools_of(int device) {
  {
    Locked<Pools> pools;
    for (auto entry = pools->used_blocks.begin(); entry != pools->used_blocks.end();) {
      const auto& [begin, block] = *entry;
      const bool goes = block.pool->device == device;
      if (goes) block.pool->free_blocks.push_back({static_cast<char*>(begin), block.bytes, nullptr, nullptr});
      entry = goes ? pools->used_blocks.erase(entry) : std::next(entry);
    }
    for (const auto& [handle, pool] : pools->by_handle) pool->is_destroyed |= pool->device == device;
    pools->defaults.erase(device);
    pools->currents.erase(device);
  }
  trim_pools(Trim::all);
}

}  // namespace lockstep::detail::runtime
