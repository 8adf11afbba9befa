#include "pages.hpp"

#include <unistd.h>

#include "api.hpp"
#include "backends/common/runtime/locked.hpp"

namespace lockstep::detail::cuda {

struct HeldPages {
  struct Entry {
    std::shared_ptr<Pages> pages;
    int holds = 0;
  };

  std::map<CUmemGenericAllocationHandle, Entry> by_handle;

  Entry& at(CUmemGenericAllocationHandle handle) {
    const auto entry = by_handle.find(handle);
    require(entry != by_handle.end());
    return entry->second;
  }
};

namespace {

void require_offered(const CUmemAllocationProp& properties) {
  require(has_virtual_memory(), CUDA_ERROR_NOT_SUPPORTED);
  require(properties.type == CU_MEM_ALLOCATION_TYPE_PINNED);
  device_at(properties.location);
  require(is_at_most(properties.requestedHandleTypes, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR) &&
              properties.allocFlags.usage == 0,
          CUDA_ERROR_NOT_SUPPORTED);
}

}  // namespace

std::shared_ptr<Pages> find_pages(CUmemGenericAllocationHandle handle) {
  return runtime::Locked<HeldPages>()->at(handle).pages;
}

CUmemGenericAllocationHandle hold(const std::shared_ptr<Pages>& pages) {
  runtime::Locked<HeldPages> held;
  ++held->by_handle.try_emplace(pages->serial, HeldPages::Entry{pages}).first->second.holds;
  return pages->serial;
}

CUdevice device_at(const CUmemLocation& location) {
  require(is_at_most(location.type, CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT) &&
          location.type != CU_MEM_LOCATION_TYPE_INVALID);
  require(location.type == CU_MEM_LOCATION_TYPE_DEVICE, CUDA_ERROR_NOT_SUPPORTED);
  return checked_device(location.id);
}

void get_granularity(size_t* bytes, const CUmemAllocationProp* properties, CUmemAllocationGranularity_flags option) {
  require_offered(input(properties));
  require(is_at_most(option, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED));
  output(bytes) = granularity;
}

void create_pages(CUmemGenericAllocationHandle* handle, size_t bytes, const CUmemAllocationProp* properties,
                  unsigned long long flags) {
  require(handle != nullptr && bytes != 0 && bytes % granularity == 0 && flags == 0);
  require_offered(input(properties));
  // Compression is a hint, and the properties tell whether it was followed.
  *handle =
      hold(make_pages({properties->type, properties->requestedHandleTypes, properties->location, nullptr, {}}, bytes));
}

void release_pages(CUmemGenericAllocationHandle handle) {
  runtime::Locked<HeldPages> held;
  if (--held->at(handle).holds == 0) held->by_handle.erase(handle);
}

void describe_pages(CUmemAllocationProp* properties, CUmemGenericAllocationHandle handle) {
  output(properties) = find_pages(handle)->properties;
}

void export_pages(void* shared, CUmemGenericAllocationHandle handle, CUmemAllocationHandleType type,
                  unsigned long long flags) {
  const std::shared_ptr<Pages> pages = find_pages(handle);
  require(shared != nullptr && type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR && flags == 0 &&
          pages->properties.requestedHandleTypes == type);
  *static_cast<int*>(shared) = pages->export_file();
}

void import_pages(CUmemGenericAllocationHandle* handle, const void* shared, CUmemAllocationHandleType type) {
  require(has_virtual_memory() && type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, CUDA_ERROR_NOT_SUPPORTED);
  const auto file = static_cast<int>(key_of(shared));
  const off_t bytes = lseek(file, 0, SEEK_END);
  require(handle != nullptr && bytes > 0 && bytes % granularity == 0);
  CUmemAllocationProp properties{CU_MEM_ALLOCATION_TYPE_PINNED, type, {CU_MEM_LOCATION_TYPE_DEVICE, 0}, nullptr, {}};
  check(cudaGetDevice(&properties.location.id));
  *handle = hold(open_pages(properties, static_cast<size_t>(bytes), file));
}

}  // namespace lockstep::detail::cuda
