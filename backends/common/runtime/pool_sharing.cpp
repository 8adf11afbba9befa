// The API for sharing pools between processes.
//
// Each block is shared by itself, as cudaIpcGetMemHandle shares any allocation. So a pool's descriptor has only to say
// which device the pool is on.
#include "pool_sharing.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <map>

#include "calls.hpp"
#include "image_memory.hpp"
#include "locked.hpp"

namespace lockstep::detail::runtime {

struct SharedPools {
  std::map<cudaMemPool_t, int> exportable, imported;  // Each gives its device. No handle is used twice.
  std::multimap<void*, int> imported_blocks;
  std::map<void*, cudaMemPoolPtrExportData> exported_blocks;  // Some may have been freed since.
};

namespace {

constexpr uint64_t pool_signature = 0x4c53504f4f4c3031;

// What a pool's descriptor holds.
struct PoolFile {
  uint64_t signature;
  char bus_id[32];
};

void require_live(cudaMemPool_t pool) {
  uint64_t threshold = 0;
  require_success(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
}

int device_in(const std::map<cudaMemPool_t, int>& pools, cudaMemPool_t pool) {
  const auto entry = pools.find(pool);
  require(entry != pools.end());
  return entry->second;
}

// A process that imports its own block gets the same address. Null for another's.
void* own_block_of(const cudaMemPoolPtrExportData& exported) {
  Locked<SharedPools> pools;
  for (const auto& [pointer, known] : pools->exported_blocks) {
    if (std::memcmp(&known, &exported, sizeof known) == 0) return pointer;
  }
  return nullptr;
}

}  // namespace

void require_handle_types(const cudaMemPoolProps& properties) {
  require(is_at_most(properties.handleTypes, cudaMemHandleTypePosixFileDescriptor), cudaErrorNotSupported);
}

void note_new_pool(cudaMemPool_t pool, const cudaMemPoolProps& properties) {
  if (properties.handleTypes != cudaMemHandleTypeNone) Locked<SharedPools>()->exportable[pool] = properties.location.id;
}

void require_own_pool(cudaMemPool_t pool) { require(Locked<SharedPools>()->imported.count(pool) == 0); }

bool free_if_imported(void* pointer, cudaStream_t stream) {
  if (Locked<SharedPools>()->imported_blocks.count(pointer) == 0) return false;
  require_success(cudaStreamSynchronize(stream));
  const bool is_own = Locked<SharedPools>()->exported_blocks.count(pointer) != 0;
  if (!is_own) require_success(cudaIpcCloseMemHandle(pointer));
  Locked<SharedPools> pools;
  const auto entry = pools->imported_blocks.find(pointer);
  if (entry != pools->imported_blocks.end()) pools->imported_blocks.erase(entry);
  return true;
}

void forget_imports_of(int device) {
  Locked<SharedPools> pools;
  for (auto entry = pools->imported_blocks.begin(); entry != pools->imported_blocks.end();) {
    entry = entry->second == device ? pools->imported_blocks.erase(entry) : std::next(entry);
  }
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaMemPoolExportToShareableHandle(void* handle, cudaMemPool_t pool, cudaMemAllocationHandleType type,
                                               unsigned flags) {
  return call([&] {
    require(handle != nullptr && type == cudaMemHandleTypePosixFileDescriptor && flags == 0);
    require_live(pool);
    const int device = device_in(Locked<SharedPools>()->exportable, pool);
    PoolFile file{pool_signature, {}};
    require_success(cudaDeviceGetPCIBusId(file.bus_id, sizeof file.bus_id, device));
    const int descriptor = memfd_create("lockstep pool", MFD_CLOEXEC);
    require(descriptor >= 0, cudaErrorOperatingSystem);
    const bool is_written = write(descriptor, &file, sizeof file) == sizeof file;
    if (!is_written) close(descriptor);
    require(is_written, cudaErrorOperatingSystem);
    *static_cast<int*>(handle) = descriptor;
  });
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t* pool, void* handle, cudaMemAllocationHandleType type,
                                                 unsigned flags) {
  return call([&] {
    require(type == cudaMemHandleTypePosixFileDescriptor && flags == 0);
    PoolFile file{};
    require(pread(static_cast<int>(reinterpret_cast<intptr_t>(handle)), &file, sizeof file, 0) == sizeof file);
    require(file.signature == pool_signature && file.bus_id[sizeof file.bus_id - 1] == '\0');
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    require_success(cudaDeviceGetByPCIBusId(&properties.location.id, file.bus_id));
    require_success(cudaMemPoolCreate(pool, &properties));
    Locked<SharedPools>()->imported[*pool] = properties.location.id;
  });
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData* exported, void* pointer) {
  return call([&] {
    cudaMemPool_t pool = pool_of_block(pointer);
    require(exported != nullptr && Locked<SharedPools>()->exportable.count(pool) != 0);
    cudaIpcMemHandle_t handle{};
    static_assert(sizeof handle == sizeof *exported);
    require_success(cudaIpcGetMemHandle(&handle, pointer));
    std::memcpy(exported, &handle, sizeof handle);
    Locked<SharedPools>()->exported_blocks[pointer] = *exported;
  });
}

cudaError_t cudaMemPoolImportPointer(void** pointer, cudaMemPool_t pool, cudaMemPoolPtrExportData* exported) {
  return call([&] {
    require_live(pool);
    require(Locked<SharedPools>()->imported.count(pool) != 0);
    output(pointer) = own_block_of(input(exported));
    if (*pointer != nullptr) {
      pool_of_block(*pointer);  // It must still be in use.
    } else {
      cudaIpcMemHandle_t handle{};
      std::memcpy(&handle, exported, sizeof handle);
      require_success(cudaIpcOpenMemHandle(pointer, handle, cudaIpcMemLazyEnablePeerAccess));
      Locked<SharedPools>()->exported_blocks.erase(*pointer);
    }
    const int device = device_in_use();
    Locked<SharedPools>()->imported_blocks.emplace(*pointer, device);
  });
}
