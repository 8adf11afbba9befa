// The API for setting up, synchronizing and resetting a device.
#include <array>
#include <cstring>
#include <map>
#include <set>

#include "../../common/runtime/arrays.hpp"
#include "../../common/runtime/textures.hpp"
#include "pools.hpp"
#include "rocm.hpp"

namespace lockstep::detail::runtime {

// Kept for the program to read back. ROCm's heap and its buffer for printf grow as needed, and its caches are fixed.
struct Settings {
  unsigned flags = cudaDeviceMapHost;
  std::array<size_t, 7> limits{1024, size_t{8} << 20, size_t{8} << 20, 0, 0, 64, 0};  // By cudaLimit.
  std::set<int> peers;
  cudaFuncCache cache_preference = cudaFuncCachePreferNone;

  size_t& limit(cudaLimit which) {
    require(static_cast<size_t>(which) < limits.size());
    // Kernels cannot launch kernels.
    require(which != cudaLimitDevRuntimeSyncDepth && which != cudaLimitDevRuntimePendingLaunchCount,
            cudaErrorUnsupportedLimit);
    return limits[which];
  }
};

struct Devices {
  std::map<int, Settings> settings;
  std::map<int, unsigned> resets;
};

int device_in_use() {
  int device = 0;
  check(hipGetDevice(&device));
  return device;
}

void allow_access(int device, int owner) {
  int is_possible = 0;
  if (device != owner) check(hipDeviceCanAccessPeer(&is_possible, device, owner));
  require(is_possible != 0, device == owner ? cudaErrorInvalidDevice : cudaErrorPeerAccessUnsupported);
  const OnDevice on_device(device);
  const hipError_t result = hipDeviceEnablePeerAccess(owner, 0);
  if (!succeeds(result) && result != hipErrorPeerAccessAlreadyEnabled) check(result);
}

namespace {

template <class Use>
cudaError_t with_settings(Use use) {
  return call([&] {
    Locked<Devices> devices;
    use(devices->settings[device_in_use()]);
  });
}

void set_stack_size(size_t bytes) {
  // ROCm's own check overflows.
  require(bytes <= 512 << 10);
#if HIP_VERSION >= 50300000
  check(hipDeviceSetLimit(hipLimitStackSize, bytes));
#else
  // This release gives a kernel that recurses what its compiler assumes.
  require(bytes <= 16 << 10);
#endif
}

// Both give the version of the CUDA API on offer: programs compare them with CUDA's numbers, not HIP's.
cudaError_t report_version(int* version) {
  if (version == nullptr) return refuse_call(cudaErrorInvalidValue);
  *version = CUDART_VERSION;
  return cudaSuccess;
}

}  // namespace
}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

unsigned lockstep::detail::hip::count_resets(int device) { return Locked<Devices>()->resets[device]; }

cudaError_t cudaRuntimeGetVersion(int* version) { return report_version(version); }

cudaError_t cudaDriverGetVersion(int* version) { return report_version(version); }

// As in CUDA, this one answers anywhere, even after fork.
cudaError_t cudaGetDeviceCount(int* count) {
  if (count == nullptr) return lockstep::detail::refuse_call(cudaErrorInvalidValue);
  notice_forks_and_errors();
  *count = device_count();
  return *count != 0 ? cudaSuccess : record_error(cudaErrorNoDevice);
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return with_settings([&](Settings& settings) { output(flags) = settings.flags; });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return with_settings([&](Settings& settings) {
    require(flags < 2 * cudaDeviceLmemResizeToMax && __builtin_popcount(flags & cudaDeviceScheduleMask) <= 1);
    check(hipSetDeviceFlags(flags & cudaDeviceScheduleMask));
    settings.flags = flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return with_settings([&](Settings& settings) { output(value) = settings.limit(limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return with_settings([&](Settings& settings) {
    if (limit == cudaLimitStackSize) set_stack_size(value);
    require(limit != cudaLimitMaxL2FetchGranularity || value <= 128);
    // No part of the cache can be set aside.
    settings.limit(limit) = limit == cudaLimitPersistingL2CacheSize ? 0 : value;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return with_settings([&](Settings& settings) { output(preference) = settings.cache_preference; });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return with_settings([&](Settings& settings) {
    require(is_at_most(preference, cudaFuncCachePreferEqual));
    settings.cache_preference = preference;
  });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* bank_size) {
  return call([&] { output(bank_size) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig bank_size) {
  return call([&] { require(is_at_most(bank_size, cudaSharedMemBankSizeEightByte)); });
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return call([&] {
    require_device(device);
    require_device(peer);
    output(can_access) = 0;
    if (device != peer) check(hipDeviceCanAccessPeer(can_access, device, peer));
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int from, int to) {
  return call([&] {
    require_device(from);
    require_device(to);
    // An array is plain memory here.
    if (attribute == cudaDevP2PAttrCudaArrayAccessSupported) attribute = cudaDevP2PAttrAccessSupported;
    check(hipDeviceGetP2PAttribute(value, attribute, from, to));
    // ROCm gives the kind of link, of which xGMI is the fastest. In CUDA a lower rank is faster.
    constexpr int xgmi = 4;
    if (attribute == cudaDevP2PAttrPerformanceRank) *value = *value == xgmi ? 0 : 1;
    *value = *value != 0 ? 1 : 0;
  });
}

// ROCm has one code for an address that is malformed and for one that no device has.
cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return call([&] {
    require(device != nullptr && text != nullptr);
    require(text[std::strspn(text, "0123456789abcdefABCDEF:.")] == '\0' && std::strchr(text, ':') != nullptr);
    require(succeeds(hipDeviceGetByPCIBusId(device, text)), cudaErrorInvalidDevice);
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return with_settings([&](Settings& settings) {
    require_device(peer);
    require(flags == 0);
    allow_access(device_in_use(), peer);
    require(settings.peers.insert(peer).second, cudaErrorPeerAccessAlreadyEnabled);
  });
}

// ROCm's access stays on, since a pool may have been granted it too.
cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return with_settings([&](Settings& settings) {
    require_device(peer);
    require(settings.peers.erase(peer) != 0, cudaErrorPeerAccessNotEnabled);
  });
}

// ROCm's profilers are steered through their own libraries, so these succeed as CUDA's do with no profiler attached.
cudaError_t cudaProfilerStart() {
  return call([] {});
}

cudaError_t cudaProfilerStop() {
  return call([] {});
}

cudaError_t cudaDeviceSynchronize() {
  return call([] {
    check(hipDeviceSynchronize());
    destroy_retired_streams();
    trim_pools(Trim::to_thresholds);
  });
}

// It releases what the mapping has made. ROCm's own reset would also free the memory of __managed__ variables.
cudaError_t cudaDeviceReset() {
  return call([] {
    const int device = device_in_use();
    check(hipDeviceSynchronize());
    destroy_pools_of(device);
    destroy_streams_of(device);
    destroy_textures_and_surfaces_of(device);
    destroy_arrays_of(device);
    release_memory_of(device);
    reset_kernel_attributes(device);
    reset_variables(device);
    Locked<Devices> devices;
    devices->settings.erase(device);
    for (auto& [other, settings] : devices->settings) settings.peers.erase(device);
    ++devices->resets[device];
  });
}
