#include "memory.hpp"

#include <hsa_ext_amd.h>
#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <shared_mutex>

#include "managed.hpp"
#include "mappings.hpp"

namespace lockstep::emulator {
namespace {

struct Block {
  Allocation extent;
  Agent* owner = nullptr;
  GpuSet users = 0;
  void* mapping = nullptr;
  uint64_t mapping_bytes = 0;
};

struct Memory {
  Block* find_block(uint64_t address) {
    const auto block = blocks.upper_bound(address);
    return block != blocks.end() && block->second.extent.begin <= address ? &block->second : nullptr;
  }

  // Of the ranges that hold the address, the one that reaches furthest.
  const Allocation* find_pinned(uint64_t address) const {
    const Allocation* found = nullptr;
    for (auto range = pinned.begin(); range != pinned.end() && range->first <= address; ++range)
      if (range->second.end > (found ? found->end : address)) found = &range->second;
    return found;
  }

  std::shared_mutex mutex;
  std::map<uint64_t, Block> blocks;            // By their ends.
  std::multimap<uint64_t, Allocation> pinned;  // By their beginnings.
};

}  // namespace

void* allocate(Agent& owner, uint64_t bytes, bool is_fine_grained, GpuSet users) {
  // A kernel's malloc finds the start of a slab by rounding an address down to 2 MiB.
  constexpr uint64_t slab_bytes = 2 << 20;
  const uint64_t alignment = bytes >= slab_bytes ? slab_bytes : page_bytes;
  // At least a page is left over, so that an access past the end does not land in the next block.
  const uint64_t mapping_bytes = round_up(bytes, page_bytes) + alignment + page_bytes;

  Memory& memory = the<Memory>();
  const std::lock_guard lock(memory.mutex);
  if (bytes > memory_bytes(owner) - owner.used_bytes) return nullptr;
  void* mapping =
      mmap(nullptr, mapping_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  owner.used_bytes += bytes;
  const uint64_t begin = round_up(address_of(mapping), alignment);
  memory.blocks[begin + bytes] = {{begin, begin + bytes, true, is_fine_grained}, &owner, users, mapping, mapping_bytes};
  return pointer_to(begin);
}

bool release(void* pointer) {
  Memory& memory = the<Memory>();
  std::unique_lock lock(memory.mutex);
  const Block* found = memory.find_block(address_of(pointer));
  if (!found || found->extent.begin != address_of(pointer)) return false;
  const Block block = *found;
  memory.blocks.erase(block.extent.end);
  block.owner->used_bytes -= block.extent.end - block.extent.begin;
  lock.unlock();
  munmap(block.mapping, block.mapping_bytes);
  return true;
}

Allocation find_allocation(const Agent& gpu, uint64_t address) {
  if (const Allocation mapped = find_mapped(gpu, address); mapped.end != 0) return mapped;
  Memory& memory = the<Memory>();
  const std::shared_lock lock(memory.mutex);
  if (const Block* block = memory.find_block(address); block && (block->users & gpu.bit())) return block->extent;
  if (const Allocation managed = find_managed(gpu, address); managed.end != 0) return managed;
  const Allocation* pinned = memory.find_pinned(address & ~alias_bit);
  if (!pinned) return {};
  const uint64_t alias = address & alias_bit;
  return {pinned->begin + alias, pinned->end + alias, true, pinned->is_fine_grained};
}

uint64_t pin(uint64_t address, uint64_t bytes, bool is_fine_grained) {
  Memory& memory = the<Memory>();
  const std::lock_guard lock(memory.mutex);
  // Unpinning names only the address, so every range that begins there stays as long as the longest.
  uint64_t end = address + bytes;
  const auto [first, last] = memory.pinned.equal_range(address);
  if (first != last) end = std::max(end, std::prev(last)->second.end);
  memory.pinned.emplace(address, Allocation{address, end, true, is_fine_grained});
  return address | alias_bit;
}

}  // namespace lockstep::emulator

using namespace lockstep::emulator;

hsa_status_t hsa_amd_memory_unlock(void* host_ptr) {
  Memory& memory = the<Memory>();
  const std::lock_guard lock(memory.mutex);
  const auto [first, last] = memory.pinned.equal_range(address_of(host_ptr));
  if (first == last) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  memory.pinned.erase(first);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agents_allow_access(uint32_t num_agents, const hsa_agent_t* agents, const uint32_t*,
                                         const void* ptr) {
  Memory& memory = the<Memory>();
  const std::lock_guard lock(memory.mutex);
  // Who may use pinned and managed memory is settled elsewhere.
  if (Block* block = memory.find_block(address_of(ptr)))
    for (uint32_t i = 0; i < num_agents; ++i) block->users |= agent_of(agents[i]).bit();
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info(const void* ptr, hsa_amd_pointer_info_t* info, void* (*alloc)(size_t),
                                  uint32_t* num_agents_accessible, hsa_agent_t** accessible) {
  Memory& memory = the<Memory>();
  std::shared_lock lock(memory.mutex);
  const Block* block = memory.find_block(address_of(ptr));
  const Allocation* extent = block ? &block->extent : memory.find_pinned(address_of(ptr) & ~alias_bit);
  hsa_amd_pointer_info_t found{};
  found.size = std::min<uint32_t>(info->size, sizeof found);
  GpuSet users = 0;
  if (extent) {
    found.type = block ? HSA_EXT_POINTER_TYPE_HSA : HSA_EXT_POINTER_TYPE_LOCKED;
    found.hostBaseAddress = pointer_to(extent->begin);
    found.agentBaseAddress = pointer_to(block ? extent->begin : extent->begin | alias_bit);
    found.sizeInBytes = extent->end - extent->begin;
    found.agentOwner = (block ? *block->owner : agents().front()).handle();
    found.global_flags = extent->is_fine_grained ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED
                                                 : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
    users = block ? block->users : all_gpus;
  }
  lock.unlock();
  std::memcpy(info, &found, found.size);

  if (!alloc || !num_agents_accessible || !accessible) return HSA_STATUS_SUCCESS;
  *accessible = static_cast<hsa_agent_t*>(alloc(agents().size() * sizeof(hsa_agent_t)));
  if (!*accessible) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  *num_agents_accessible = 0;
  for (const Agent& agent : agents())
    if (users & agent.bit()) (*accessible)[(*num_agents_accessible)++] = agent.handle();
  return HSA_STATUS_SUCCESS;
}
