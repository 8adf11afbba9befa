// The API for the device's properties: a GPU's limits, with this machine's cores and memory.
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "../../common/runtime/arrays.hpp"
#include "../../common/runtime/attributes.hpp"
#include "allocations.hpp"
#include "api.hpp"
#include "host_pointers.hpp"
#include "launch.hpp"
#include "machine.hpp"
#include "rehearsal.hpp"
#include "team.hpp"

using namespace lockstep::detail;
using namespace lockstep::detail::runtime;

namespace {

// A multiprocessor is a worker, which runs one block at a time. What a CPU does not have or tell stays zero.
cudaDeviceProp describe_device() {
  cudaDeviceProp device{};
  const std::string model = cpu_information("model name");
  (model.empty() ? std::string("CPU") : model).copy(device.name, sizeof device.name - 1);
  device.major = 8;
  device.multiProcessorCount = static_cast<int>(team_size());
  // Programs divide by the clock rate. Where Linux does not give it, it is that of clock64's nanoseconds.
  const double megahertz = std::strtod(cpu_information("cpu MHz").c_str(), nullptr);
  device.clockRate = static_cast<int>(1000 * (megahertz > 0 ? megahertz : 1000));
  device.singleToDoublePrecisionPerfRatio = 2;

  device.warpSize = warpSize;
  device.maxThreadsPerBlock = device.maxThreadsPerMultiProcessor = max_block_threads;
  device.maxBlocksPerMultiProcessor = device.cooperativeLaunch = 1;
  auto store = [](int(&limits)[3], dim3 extent) {
    limits[0] = static_cast<int>(extent.x);
    limits[1] = static_cast<int>(extent.y);
    limits[2] = static_cast<int>(extent.z);
  };
  store(device.maxThreadsDim, max_block);
  store(device.maxGridSize, max_grid);
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.sharedMemPerBlock = default_shared_limit;
  device.sharedMemPerBlockOptin = device.sharedMemPerMultiprocessor = max_shared_bytes;

  device.totalGlobalMem = allocations().total_bytes();
  device.totalConstMem = 65536;
  device.memPitch = INT_MAX;
  describe_image_limits(device);
  describe_sharing(device);
  device.l2CacheSize = static_cast<int>(std::max({sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), 0L}));
  device.globalL1CacheSupported = device.localL1CacheSupported = 1;

  device.integrated = device.unifiedAddressing = device.canMapHostMemory = 1;
  device.hostRegisterSupported = device.canUseHostPointerForRegisteredMem = device.hostNativeAtomicSupported = 1;
  device.managedMemory = device.concurrentManagedAccess = device.directManagedMemAccessFromHost = 1;
  device.pageableMemoryAccess = device.pageableMemoryAccessUsesHostPageTables = allows_host_pointers() ? 1 : 0;
  device.memoryPoolsSupported = 1;
  device.concurrentKernels = device.deviceOverlap = device.asyncEngineCount = 1;
  if (const Gpu* gpu = rehearsed_gpu()) describe_as(*gpu, device);
  return device;
}

const cudaDeviceProp& properties_of(int device) {
  require_device(device);
  static const auto* const described = [] {
    auto* devices = new std::vector<cudaDeviceProp>(device_count(), describe_device());
    for (int each = 0; each < device_count(); ++each) {
      (*devices)[each].pciBusID = (*devices)[each].multiGpuBoardGroupID = topology().slots[each];
      (*devices)[each].uuid = uuid_of_slot(topology().slots[each]);
    }
    return devices;
  }();
  return (*described)[device];
}

}  // namespace

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return query([&] { output(properties) = properties_of(device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return query([&] { output(value) = attribute_of(properties_of(device), attribute); });
}
