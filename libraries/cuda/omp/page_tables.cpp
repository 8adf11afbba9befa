// On the CPU, pages are a file in memory, which can be mapped at any address and by other processes.
#include "../page_tables.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <utility>

#include "backends/openmp/runtime/allocations.hpp"
#include "backends/openmp/runtime/api.hpp"

namespace lockstep::detail::cuda {
namespace {

constexpr int as_reservation = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

// No process can then cut the memory from under another.
constexpr int seals = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL;

struct FilePages final : Pages {
  using Pages::Pages;

  ~FilePages() override {
    if (original != nullptr) munmap(original, bytes);
    if (file >= 0) close(file);
    if (is_counted) runtime::allocations().give_back(properties.location.id, bytes);
  }

  void map_original() {
    void* const mapped = mmap(nullptr, bytes, PROT_NONE, MAP_SHARED, file, 0);
    require(mapped != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
    original = mapped;
  }

  // With no old size, this makes a second mapping of the same pages.
  void map_at(void* pointer) const override {
    require(mremap(original, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, pointer) != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
  }

  int export_file() const override {
    const int copy = fcntl(file, F_DUPFD_CLOEXEC, 0);
    require(copy >= 0, CUDA_ERROR_OPERATING_SYSTEM);
    return copy;
  }

  bool is_counted = false;  // Against the device's memory.
  // A process may have few files open. So the file stays open only if it can be exported, and new mappings copy this
  // one.
  void* original = nullptr;
  int file = -1;
};

}  // namespace

bool has_virtual_memory() { return true; }

bool maps_across_reservations() { return true; }

uint64_t new_serial() { return runtime::next_serial(); }

std::shared_ptr<Pages> make_pages(const CUmemAllocationProp& properties, size_t bytes) {
  auto pages = std::make_shared<FilePages>(properties, bytes);
  runtime::allocations().take(properties.location.id, bytes);
  pages->is_counted = true;
  pages->file = memfd_create("lockstep-pages", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  require(pages->file >= 0 && ftruncate(pages->file, static_cast<off_t>(bytes)) == 0 &&
              fcntl(pages->file, F_ADD_SEALS, seals) == 0,
          CUDA_ERROR_OUT_OF_MEMORY);
  pages->map_original();
  if (properties.requestedHandleTypes == CU_MEM_HANDLE_TYPE_NONE) close(std::exchange(pages->file, -1));
  return pages;
}

std::shared_ptr<Pages> open_pages(const CUmemAllocationProp& properties, size_t bytes, int file) {
  require(fcntl(file, F_GET_SEALS) == seals);
  auto pages = std::make_shared<FilePages>(properties, bytes);
  pages->file = fcntl(file, F_DUPFD_CLOEXEC, 0);
  require(pages->file >= 0, CUDA_ERROR_OPERATING_SYSTEM);
  pages->map_original();
  return pages;
}

void* take_addresses(size_t bytes, void* wanted) {
  void* const taken = mmap(wanted, bytes, PROT_NONE, as_reservation, -1, 0);
  require(taken != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
  return taken;
}

void give_addresses(void* pointer, size_t bytes) { munmap(pointer, bytes); }

// The devices share one table of pages.
void protect_range(void* pointer, const Pages& pages, const Access& access) {
  static_assert(CU_MEM_ACCESS_FLAGS_PROT_READ == PROT_READ &&
                CU_MEM_ACCESS_FLAGS_PROT_READWRITE == (PROT_READ | PROT_WRITE));
  require(mprotect(pointer, pages.bytes, access.widest()) == 0, CUDA_ERROR_OUT_OF_MEMORY);
}

void unmap_range(void* pointer, size_t bytes) {
  require(mmap(pointer, bytes, PROT_NONE, as_reservation | MAP_FIXED, -1, 0) != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
}

void replace_runs(void* pointer, size_t bytes, const std::vector<Run>& runs) {
  std::vector<runtime::Allocation> allocations;
  for (const Run& run : runs) {
    if (run.access == CU_MEM_ACCESS_FLAGS_PROT_NONE) continue;
    runtime::Allocation allocation{run.begin, run.bytes, runtime::MemoryKind::device};
    allocation.home.device = run.device;
    allocation.is_mapped = true;
    allocation.is_read_only = run.access == CU_MEM_ACCESS_FLAGS_PROT_READ;
    allocations.push_back(allocation);
  }
  runtime::allocations().replace(pointer, bytes, allocations);
}

void wait_for_devices() {
  runtime::admit_call();
  runtime::scheduler().wait_for_devices(runtime::every_device);
}

}  // namespace lockstep::detail::cuda
