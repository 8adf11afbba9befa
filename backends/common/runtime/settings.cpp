// The API for a device's flags and limits, and for the runtime's version.
#include "settings.hpp"

#include <array>
#include <cstdlib>
#include <map>
#include <string_view>

#include "calls.hpp"
#include "image_memory.hpp"
#include "locked.hpp"
#include "pool_sharing.hpp"

namespace lockstep::detail::runtime {

// The heap and the buffer for printf grow as needed, and the caches are fixed.
struct Settings {
  unsigned flags = cudaDeviceMapHost;
  std::array<size_t, 7> limits{
      default_stack_bytes(), size_t{8} << 20, size_t{8} << 20, 0, 2048, 64, 0};  // By cudaLimit.
  cudaFuncCache cache_preference = cudaFuncCachePreferNone;

  size_t& limit(cudaLimit which) {
    require(static_cast<size_t>(which) < limits.size());
    // As in CUDA 12, a kernel cannot wait for its children.
    require(which != cudaLimitDevRuntimeSyncDepth, cudaErrorUnsupportedLimit);
    return limits[which];
  }
};

using SettingsByDevice = std::map<int, Settings>;

bool launches_block() {
  static const bool blocks = [] {
    const char* setting = std::getenv("CUDA_LAUNCH_BLOCKING");
    return setting != nullptr && std::string_view(setting) == "1";
  }();
  return blocks;
}

void forget_settings(int device) {
  Locked<SettingsByDevice>()->erase(device);
  forget_imports_of(device);
}

namespace {

template <class Use>
cudaError_t with_settings(Use use) {
  return call([&] { use((*Locked<SettingsByDevice>())[device_in_use()]); });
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

cudaError_t cudaRuntimeGetVersion(int* version) { return report_version(version); }

cudaError_t cudaDriverGetVersion(int* version) { return report_version(version); }

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return with_settings([&](Settings& settings) { output(flags) = settings.flags; });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return with_settings([&](Settings& settings) {
    require(flags < 2 * cudaDeviceLmemResizeToMax && __builtin_popcount(flags & cudaDeviceScheduleMask) <= 1);
    set_schedule(flags & cudaDeviceScheduleMask);
    settings.flags = flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return with_settings([&](Settings& settings) { output(value) = settings.limit(limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return with_settings([&](Settings& settings) {
    if (limit == cudaLimitStackSize) set_stack_bytes(value);
    require(limit != cudaLimitMaxL2FetchGranularity || value <= 128);
    if (limit == cudaLimitDevRuntimePendingLaunchCount && value < 32) value = 32;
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

// These succeed, as CUDA's do with no profiler attached.
cudaError_t cudaProfilerStart() {
  return call([] {});
}

cudaError_t cudaProfilerStop() {
  return call([] {});
}
