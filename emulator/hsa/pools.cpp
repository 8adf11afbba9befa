// The kinds of memory that each agent offers, and the links between agents.
#include <hsa_ext_amd.h>

#include <vector>

#include "memory.hpp"

using namespace lockstep::emulator;

namespace {

constexpr uint32_t fine = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED;
constexpr uint32_t coarse = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
constexpr uint32_t arguments = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT;

struct Pool {
  bool is_lds() const { return flags == 0; }

  Agent* owner;
  uint32_t flags;
};

struct Pools {
  Pools() {
    for (Agent& agent : agents())
      for (const uint32_t flags : {coarse, fine, agent.is_gpu() ? 0 : fine | arguments}) all.push_back({&agent, flags});
  }

  std::vector<Pool> all;
};

const Pool& pool_of(hsa_amd_memory_pool_t handle) { return *pointer_to<Pool>(handle.handle); }

hsa_amd_memory_pool_link_info_t link_between(const Agent& one, const Agent& other) {
  const bool joins_gpus = one.is_gpu() && other.is_gpu();
  hsa_amd_memory_pool_link_info_t link{};
  link.atomic_support_32bit = link.atomic_support_64bit = link.coherent_support = true;
  link.link_type = joins_gpus ? HSA_AMD_LINK_INFO_TYPE_XGMI : HSA_AMD_LINK_INFO_TYPE_PCIE;
  link.numa_distance = joins_gpus ? 15 : 20;
  return link;
}

}  // namespace

Agent& lockstep::emulator::owner_of_pool(uint64_t handle) { return *pool_of({handle}).owner; }

hsa_status_t hsa_amd_agent_iterate_memory_pools(hsa_agent_t agent,
                                                hsa_status_t (*callback)(hsa_amd_memory_pool_t, void*), void* data) {
  for (const Pool& pool : the<Pools>().all) {
    if (pool.owner != &agent_of(agent)) continue;
    if (const hsa_status_t status = callback({address_of(&pool)}, data)) return status;
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t memory_pool, hsa_amd_memory_pool_info_t attribute,
                                          void* value) {
  const Pool& pool = pool_of(memory_pool);
  switch (attribute) {
    case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
      return answer(value, pool.is_lds() ? HSA_AMD_SEGMENT_GROUP : HSA_AMD_SEGMENT_GLOBAL);
    case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS: return answer(value, pool.flags);
    case HSA_AMD_MEMORY_POOL_INFO_SIZE:
      return answer<size_t>(value, pool.is_lds() ? lds_bytes_per_unit : memory_bytes(*pool.owner));
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED: return answer(value, !pool.is_lds());
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_GRANULE:
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALIGNMENT: return answer<size_t>(value, page_bytes);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent, hsa_amd_memory_pool_t memory_pool,
                                                hsa_amd_agent_memory_pool_info_t attribute, void* value) {
  const Pool& pool = pool_of(memory_pool);
  const bool is_owner = pool.owner == &agent_of(agent);
  switch (attribute) {
    case HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS:
      if (is_owner) return answer(value, HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT);
      return answer(value, pool.is_lds() ? HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED
                                         : HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT);
    case HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS: return answer<uint32_t>(value, is_owner ? 0 : 1);
    case HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO:
      return is_owner ? HSA_STATUS_SUCCESS : answer(value, link_between(agent_of(agent), *pool.owner));
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t memory_pool, size_t size, uint32_t, void** ptr) {
  const Pool& pool = pool_of(memory_pool);
  if (size == 0) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (pool.is_lds()) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  *ptr = allocate(*pool.owner, size, pool.flags & fine, pool.owner->bit());
  return *ptr ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

hsa_status_t hsa_amd_memory_pool_free(void* ptr) {
  return !ptr || release(ptr) ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_ALLOCATION;
}

hsa_status_t hsa_amd_memory_lock_to_pool(void* host_ptr, size_t size, hsa_agent_t*, int, hsa_amd_memory_pool_t pool,
                                         uint32_t, void** agent_ptr) {
  if (!host_ptr || size == 0) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  *agent_ptr = pointer_to(pin(address_of(host_ptr), size, pool_of(pool).flags & fine));
  return HSA_STATUS_SUCCESS;
}
