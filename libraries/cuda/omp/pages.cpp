#include "pages.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <utility>

#include "../api.hpp"
#include "backends/common/runtime/locked.hpp"
#include "backends/openmp/runtime/allocations.hpp"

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

// No process can then cut the memory from under another.
constexpr int seals = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL;

void require_offered(const CUmemAllocationProp& properties) {
  require(properties.type == CU_MEM_ALLOCATION_TYPE_PINNED);
  device_at(properties.location);
  require(is_at_most(properties.requestedHandleTypes, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR) &&
              properties.allocFlags.usage == 0,
          CUDA_ERROR_NOT_SUPPORTED);
}

void map_original(Pages& pages) {
  void* const original = mmap(nullptr, pages.bytes, PROT_NONE, MAP_SHARED, pages.file, 0);
  require(original != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
  pages.original = original;
  pages.serial = runtime::next_serial();
}

}  // namespace

Pages::~Pages() {
  if (original != nullptr) munmap(original, bytes);
  if (file >= 0) close(file);
  if (is_counted) runtime::allocations().give_back(properties.location.id, bytes);
}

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
  const auto pages = std::make_shared<Pages>();
  pages->bytes = bytes;
  // Compression is a hint, and the properties tell whether it was followed.
  pages->properties = {properties->type, properties->requestedHandleTypes, properties->location, nullptr, {}};
  runtime::allocations().take(properties->location.id, bytes);
  pages->is_counted = true;
  pages->file = memfd_create("lockstep-pages", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  require(pages->file >= 0 && ftruncate(pages->file, static_cast<off_t>(bytes)) == 0 &&
              fcntl(pages->file, F_ADD_SEALS, seals) == 0,
          CUDA_ERROR_OUT_OF_MEMORY);
  map_original(*pages);
  if (properties->requestedHandleTypes == CU_MEM_HANDLE_TYPE_NONE) close(std::exchange(pages->file, -1));
  *handle = hold(pages);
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
  require(shared != nullptr && type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR && flags == 0 && pages->file >= 0);
  const int copy = fcntl(pages->file, F_DUPFD_CLOEXEC, 0);
  require(copy >= 0, CUDA_ERROR_OPERATING_SYSTEM);
  *static_cast<int*>(shared) = copy;
}

void import_pages(CUmemGenericAllocationHandle* handle, const void* shared, CUmemAllocationHandleType type) {
  require(type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, CUDA_ERROR_NOT_SUPPORTED);
  const auto file = static_cast<int>(key_of(shared));
  struct stat facts{};
  require(handle != nullptr && fcntl(file, F_GET_SEALS) == seals && fstat(file, &facts) == 0);
  const auto pages = std::make_shared<Pages>();
  pages->bytes = static_cast<size_t>(facts.st_size);
  pages->properties = {CU_MEM_ALLOCATION_TYPE_PINNED, type, {CU_MEM_LOCATION_TYPE_DEVICE, 0}, nullptr, {}};
  check(cudaGetDevice(&pages->properties.location.id));
  pages->file = fcntl(file, F_DUPFD_CLOEXEC, 0);
  require(pages->file >= 0, CUDA_ERROR_OPERATING_SYSTEM);
  map_original(*pages);
  *handle = hold(pages);
}

}  // namespace lockstep::detail::cuda
