// Pages are a file in memory. ROCm 5's headers lack these functions, so they are declared here, with each handle as
// the number that it holds.
#include "mappings.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include "memory.hpp"

namespace lockstep::emulator {
namespace {

constexpr int as_reservation = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

struct Pages {
  Pages(int file, void* charge) : file(file), charge(charge) {}
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { close(file); }

  int file;
  Owned<void> charge;  // It counts against the GPU's memory, and is never touched.
};

struct Mapping {
  uint64_t begin;
  std::shared_ptr<Pages> pages;
  GpuSet readers = 0, writers = 0;
};

struct Mappings {
  Mapping* find(uint64_t address) {
    const auto entry = by_end.upper_bound(address);
    return entry != by_end.end() && entry->second.begin <= address ? &entry->second : nullptr;
  }

  Mapping* find_whole(const void* pointer, size_t bytes) {
    const auto entry = by_end.find(address_of(pointer) + bytes);
    return entry != by_end.end() && entry->second.begin == address_of(pointer) ? &entry->second : nullptr;
  }

  std::shared_mutex mutex;
  std::map<uint64_t, Mapping> by_end;
  std::map<uint64_t, std::shared_ptr<Pages>> by_handle;
  // ROCm takes a handle for the address of its pages, so handles lie that far apart, and where no memory does.
  uint64_t next_handle = uint64_t{1} << 60;
};

struct AccessOfAgent {
  int permissions;
  hsa_agent_t agent;
};

hsa_status_t give_handle(uint64_t* handle, int file, uint64_t bytes, void* charge) {
  auto pages = std::make_shared<Pages>(file, charge);
  if (file < 0) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  Mappings& mappings = the<Mappings>();
  const std::lock_guard lock(mappings.mutex);
  *handle = std::exchange(mappings.next_handle, mappings.next_handle + bytes);
  mappings.by_handle[*handle] = std::move(pages);
  return HSA_STATUS_SUCCESS;
}

}  // namespace

Allocation find_mapped(const Agent& gpu, uint64_t address) {
  Mappings& mappings = the<Mappings>();
  const std::shared_lock lock(mappings.mutex);
  const Mapping* mapping = mappings.find(address);
  if (!mapping || !(mapping->readers & gpu.bit())) return {};
  return {mapping->begin, mappings.by_end.upper_bound(address)->first, (mapping->writers & gpu.bit()) != 0};
}

}  // namespace lockstep::emulator

using namespace lockstep::emulator;

extern "C" {

hsa_status_t hsa_amd_vmem_address_reserve(void** pointer, size_t bytes, uint64_t wanted, uint64_t /*flags*/) {
  *pointer = mmap(pointer_to(wanted), bytes, PROT_NONE, as_reservation, -1, 0);
  return *pointer == MAP_FAILED ? HSA_STATUS_ERROR_OUT_OF_RESOURCES : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_address_free(void* pointer, size_t bytes) {
  return munmap(pointer, bytes) == 0 ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_ALLOCATION;
}

hsa_status_t hsa_amd_vmem_handle_create(uint64_t pool, size_t bytes, int /*type*/, uint64_t /*flags*/,
                                        uint64_t* handle) {
  void* const charge = allocate(owner_of_pool(pool), bytes, false, 0);
  if (!charge) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  int file = memfd_create("lockstep-pages", MFD_CLOEXEC);
  if (ftruncate(file, static_cast<off_t>(bytes)) != 0) close(std::exchange(file, -1));
  return give_handle(handle, file, bytes, charge);
}

hsa_status_t hsa_amd_vmem_handle_release(uint64_t handle) {
  Mappings& mappings = the<Mappings>();
  const std::lock_guard lock(mappings.mutex);
  return mappings.by_handle.erase(handle) != 0 ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_ALLOCATION;
}

hsa_status_t hsa_amd_vmem_export_shareable_handle(int* file, uint64_t handle, uint64_t /*flags*/) {
  Mappings& mappings = the<Mappings>();
  const std::shared_lock lock(mappings.mutex);
  *file = fcntl(mappings.by_handle.at(handle)->file, F_DUPFD_CLOEXEC, 0);
  return *file < 0 ? HSA_STATUS_ERROR_OUT_OF_RESOURCES : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_import_shareable_handle(int file, uint64_t* handle) {
  return give_handle(handle, fcntl(file, F_DUPFD_CLOEXEC, 0), page_bytes, nullptr);
}

hsa_status_t hsa_amd_vmem_map(void* pointer, size_t bytes, size_t offset, uint64_t handle, uint64_t /*flags*/) {
  Mappings& mappings = the<Mappings>();
  const std::lock_guard lock(mappings.mutex);
  const std::shared_ptr<Pages>& pages = mappings.by_handle.at(handle);
  if (mmap(pointer, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, pages->file, static_cast<off_t>(offset)) ==
      MAP_FAILED)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  mappings.by_end[address_of(pointer) + bytes] = {address_of(pointer), pages};
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_unmap(void* pointer, size_t bytes) {
  Mappings& mappings = the<Mappings>();
  const std::lock_guard lock(mappings.mutex);
  if (!mappings.find_whole(pointer, bytes) ||
      mmap(pointer, bytes, PROT_NONE, as_reservation | MAP_FIXED, -1, 0) == MAP_FAILED)
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  mappings.by_end.erase(address_of(pointer) + bytes);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_set_access(void* pointer, size_t bytes, const AccessOfAgent* accesses, size_t count) {
  Mappings& mappings = the<Mappings>();
  const std::lock_guard lock(mappings.mutex);
  Mapping* mapping = mappings.find_whole(pointer, bytes);
  if (!mapping) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  for (size_t i = 0; i < count; ++i) {
    const GpuSet gpu = agent_of(accesses[i].agent).bit();
    mapping->readers = (mapping->readers & ~gpu) | (accesses[i].permissions & HSA_ACCESS_PERMISSION_RO ? gpu : 0);
    mapping->writers = (mapping->writers & ~gpu) | (accesses[i].permissions & HSA_ACCESS_PERMISSION_WO ? gpu : 0);
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_get_access(void* pointer, int* permissions, hsa_agent_t agent) {
  Mappings& mappings = the<Mappings>();
  const std::shared_lock lock(mappings.mutex);
  const Mapping* mapping = mappings.find(address_of(pointer));
  if (!mapping) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  const GpuSet gpu = agent_of(agent).bit();
  return answer<int>(permissions, (mapping->readers & gpu ? HSA_ACCESS_PERMISSION_RO : 0) |
                                      (mapping->writers & gpu ? HSA_ACCESS_PERMISSION_WO : 0));
}
}
