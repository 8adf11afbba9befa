// Virtual memory on HIP's calls, which work from ROCm 6 on. They check little, and some crash on a wrong argument.
#include "../page_tables.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "backends/hip/library/allocations.hpp"

namespace lockstep::detail::cuda {
namespace {

struct RocmPages final : Pages {
  using Pages::Pages;

  ~RocmPages() override {
    if (handle != nullptr) runtime::succeeds(hipMemRelease(handle));
    if (imported >= 0) close(imported);
  }

  // ROCm reports success even if the mapping has failed.
  void map_at(void* pointer) const override {
    runtime::check(hipMemMap(pointer, bytes, 0, handle, 0));
    void* begin = nullptr;
    size_t mapped = 0;
    require(runtime::succeeds(hipMemGetAddressRange(&begin, &mapped, pointer)) && begin == pointer,
            CUDA_ERROR_OUT_OF_MEMORY);
  }

  int export_file() const override {
    int file = -1;
    if (imported >= 0) {
      file = fcntl(imported, F_DUPFD_CLOEXEC, 0);
    } else {
      runtime::check(hipMemExportToShareableHandle(&file, handle, hipMemHandleTypePosixFileDescriptor, 0));
    }
    require(file >= 0, CUDA_ERROR_OPERATING_SYSTEM);
    return file;
  }

  int imported = -1;  // ROCm does not export what it has imported.
  hipMemGenericAllocationHandle_t handle = nullptr;
};

}  // namespace

bool has_virtual_memory() {
  int is_offered = 0;
#if HIP_VERSION_MAJOR >= 6
  runtime::check(
      hipDeviceGetAttribute(&is_offered, hipDeviceAttributeVirtualMemoryManagementSupported, runtime::device_in_use()));
#endif
  return is_offered != 0;
}

bool maps_across_reservations() { return false; }

uint64_t new_serial() { return runtime::next_serial(); }

std::shared_ptr<Pages> make_pages(const CUmemAllocationProp& properties, size_t bytes) {
  hipMemAllocationProp same{};
  same.type = hipMemAllocationTypePinned;
  same.location = {hipMemLocationTypeDevice, properties.location.id};
  if (properties.requestedHandleTypes != CU_MEM_HANDLE_TYPE_NONE)
    same.requestedHandleType = hipMemHandleTypePosixFileDescriptor;
  auto pages = std::make_shared<RocmPages>(properties, bytes);
  runtime::check(hipMemCreate(&pages->handle, bytes, &same, 0));
  return pages;
}

// Before 7.1, ROCm takes the address of the descriptor.
std::shared_ptr<Pages> open_pages(const CUmemAllocationProp& properties, size_t bytes, int file) {
  int version = 0;
  runtime::check(hipRuntimeGetVersion(&version));
  void* const shared = version < 70100000 ? &file : reinterpret_cast<void*>(file);  // NOLINT(performance-no-int-to-ptr)
  auto pages = std::make_shared<RocmPages>(properties, bytes);
  runtime::check(hipMemImportFromShareableHandle(&pages->handle, shared, hipMemHandleTypePosixFileDescriptor));
  pages->imported = fcntl(file, F_DUPFD_CLOEXEC, 0);
  return pages;
}

void* take_addresses(size_t bytes, void* wanted) {
  void* taken = nullptr;
  runtime::check(hipMemAddressReserve(&taken, bytes, 0, wanted, 0));
  return taken;
}

void give_addresses(void* pointer, size_t bytes) { runtime::succeeds(hipMemAddressFree(pointer, bytes)); }

// A copy runs on the device that has the pages, whichever the program has named.
void protect_range(void* pointer, const Pages& pages, const Access& access) {
  Access granted = access;
  granted.by_device[pages.properties.location.id] = access.widest();
  for (const auto& [device, flags] : granted.by_device) {
    const hipMemAccessDesc same{{hipMemLocationTypeDevice, device}, static_cast<hipMemAccessFlags>(flags)};
    runtime::check(hipMemSetAccess(pointer, pages.bytes, &same, 1));
  }
}

void unmap_range(void* pointer, size_t bytes) { runtime::check(hipMemUnmap(pointer, bytes)); }

void replace_runs(void* pointer, size_t bytes, const std::vector<Run>& runs) {
  std::vector<runtime::Allocation> allocations;
  for (const Run& run : runs) {
    runtime::Allocation allocation{run.begin, run.bytes, runtime::MemoryKind::device, run.device};
    allocation.is_mapped = true;
    allocation.is_readable = run.access != CU_MEM_ACCESS_FLAGS_PROT_NONE;
    allocation.is_writable = run.access == CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    allocations.push_back(allocation);
  }
  runtime::replace_allocations(pointer, bytes, allocations);
}

void wait_for_devices() {
  for (int device = 0; device < runtime::device_count(); ++device) {
    const OnDevice on_device(device);
    runtime::finish_device();
  }
}

}  // namespace lockstep::detail::cuda
