// Device properties and attributes as CUDA gives them. They promise only what a launch takes.
#include <algorithm>
#include <cstring>
#include <vector>

#include "../../common/runtime/arrays.hpp"
#include "../../common/runtime/attributes.hpp"
#include "rocm.hpp"

namespace lockstep::detail::runtime {
namespace {

// Some releases do not know an attribute, and some answer it with zero.
int attribute_or(hipDeviceAttribute_t attribute, int device, int otherwise) {
  int value = 0;
  return succeeds(hipDeviceGetAttribute(&value, attribute, device)) && value != 0 ? value : otherwise;
}

void describe_launches(cudaDeviceProp& p, const hipDeviceProp_t& native, int device) {
  // That of the default __CUDA_ARCH__.
  p.major = 8;
  p.minor = 0;
  p.warpSize = 32;
  p.maxThreadsPerBlock = p.maxThreadsDim[0] = p.maxThreadsDim[1] = 1024;
  p.maxThreadsDim[2] = 64;
  // The hardware counts an axis's threads in 32 bits. Smaller blocks may come in larger grids than this.
  p.maxGridSize[0] = static_cast<int>(UINT32_MAX / 1024);
  p.maxGridSize[1] = p.maxGridSize[2] = 65535;
  p.multiProcessorCount = native.multiProcessorCount;
  p.maxThreadsPerMultiProcessor = native.maxThreadsPerMultiProcessor;
  p.maxBlocksPerMultiProcessor = native.maxThreadsPerMultiProcessor / native.warpSize;
  p.regsPerBlock = native.regsPerBlock;
  p.regsPerMultiprocessor = attribute_or(hipDeviceAttributeMaxRegistersPerMultiprocessor, device, native.regsPerBlock);
  p.sharedMemPerBlock = std::min(default_shared_bytes, native.sharedMemPerBlock);
  p.sharedMemPerBlockOptin = native.sharedMemPerBlock;
  p.sharedMemPerMultiprocessor = native.maxSharedMemoryPerMultiProcessor;
  p.concurrentKernels = native.concurrentKernels;
  p.cooperativeLaunch = native.cooperativeLaunch;
  p.kernelExecTimeoutEnabled = native.kernelExecTimeoutEnabled;
  p.asyncEngineCount = attribute_or(hipDeviceAttributeAsyncEngineCount, device, 1);
  p.deviceOverlap = p.streamPrioritiesSupported = 1;
}

void describe_memory(cudaDeviceProp& p, const hipDeviceProp_t& native, int device) {
  p.totalGlobalMem = native.totalGlobalMem;
  // Attributes are ints.
  p.totalConstMem = std::min<size_t>(native.totalConstMem, INT32_MAX);
  p.memPitch = std::min<size_t>(native.memPitch, INT32_MAX);
  p.memoryClockRate = native.memoryClockRate;
  p.memoryBusWidth = native.memoryBusWidth;
  p.l2CacheSize = native.l2CacheSize;
  p.ECCEnabled = native.ECCEnabled;
  p.integrated = native.integrated;
  p.canMapHostMemory = native.canMapHostMemory;
  p.globalL1CacheSupported = p.localL1CacheSupported = p.unifiedAddressing = p.hostRegisterSupported = 1;
  // Without the kernel's support for migration ROCm says no, and serves managed memory from the host's.
  p.managedMemory = 1;
  p.concurrentManagedAccess = native.concurrentManagedAccess;
  p.directManagedMemAccessFromHost = native.directManagedMemAccessFromHost;
  p.pageableMemoryAccess = native.pageableMemoryAccess;
  p.pageableMemoryAccessUsesHostPageTables = native.pageableMemoryAccessUsesHostPageTables;
  p.hostNativeAtomicSupported = attribute_or(hipDeviceAttributeHostNativeAtomicSupported, device, 0);
  p.canUseHostPointerForRegisteredMem = attribute_or(hipDeviceAttributeCanUseHostPointerForRegisteredMem, device, 0);
  p.memoryPoolsSupported = 1;
  describe_image_limits(p);
  describe_sharing(p);
}

cudaDeviceProp describe(int device) {
  hipDeviceProp_t native{};
  check(hipGetDeviceProperties(&native, device));
  cudaDeviceProp p{};
  // ROCm has no name for a GPU that its list of products lacks.
  std::memcpy(p.name, native.name[0] != '\0' ? native.name : native.gcnArchName, sizeof p.name - 1);
  succeeds(hipDeviceGetUuid(&p.uuid, device));
  p.clockRate = native.clockRate;
  p.computeMode = native.computeMode;
  p.singleToDoublePrecisionPerfRatio = attribute_or(hipDeviceAttributeSingleToDoublePrecisionPerfRatio, device, 1);
  p.pciDomainID = native.pciDomainID;
  p.pciBusID = native.pciBusID;
  p.pciDeviceID = native.pciDeviceID;
  p.isMultiGpuBoard = native.isMultiGpuBoard;
  describe_launches(p, native, device);
  describe_memory(p, native, device);
  return p;
}

}  // namespace

int device_count() {
  static const int count = [] {
    int found = 0;
    return succeeds(hipGetDeviceCount(&found)) ? found : 0;
  }();
  return count;
}

void require_device(int device) { require(device >= 0 && device < device_count(), cudaErrorInvalidDevice); }

const cudaDeviceProp& properties_of(int device) {
  require_device(device);
  static const auto* const described = [] {
    std::vector<cudaDeviceProp> devices(device_count());
    for (int each = 0; each < device_count(); ++each) devices[each] = describe(each);
    return new std::vector<cudaDeviceProp>(devices);
  }();
  return (*described)[device];
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return call([&] { output(properties) = properties_of(device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return call([&] { output(value) = attribute_of(properties_of(device), attribute); });
}

// Every device has the same compute capability, so this takes the first that is large enough.
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return call([&] {
    const cudaDeviceProp& least = input(wanted);
    output(device) = 0;
    for (int each = device_count() - 1; each >= 0; --each) {
      const cudaDeviceProp& has = properties_of(each);
      if (has.totalGlobalMem >= least.totalGlobalMem && has.multiProcessorCount >= least.multiProcessorCount) {
        *device = each;
      }
    }
  });
}
