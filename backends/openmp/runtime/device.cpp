// The API for choosing, setting up, synchronizing and resetting a device.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

#include "../../common/runtime/arrays.hpp"
#include "../../common/runtime/textures.hpp"
#include "allocations.hpp"
#include "api.hpp"
#include "launch.hpp"
#include "lifetime.hpp"
#include "managed.hpp"
#include "peers.hpp"
#include "pools.hpp"
#include "printing.hpp"
#include "streams.hpp"
#include "symbols.hpp"

using namespace lockstep::detail;
using namespace lockstep::detail::runtime;

namespace {

// Kept for the program to read back. A CPU needs none of them: stacks have the largest size, and buffers grow.
struct Settings {
  unsigned flags = cudaDeviceMapHost;
  std::array<size_t, 7> limits{max_thread_stack_bytes, size_t{8} << 20, size_t{8} << 20, 0, 0, 64, 0};  // By cudaLimit.
  cudaFuncCache cache_preference = cudaFuncCachePreferNone;

  size_t& limit(cudaLimit which) {
    require(static_cast<size_t>(which) < limits.size());
    // Kernels cannot launch kernels.
    require(which != cudaLimitDevRuntimeSyncDepth && which != cudaLimitDevRuntimePendingLaunchCount,
            cudaErrorUnsupportedLimit);
    return limits[which];
  }
};

template <class Use>
cudaError_t with_settings(Use use) {
  static std::mutex mutex;
  return call([&] {
    const std::lock_guard lock(mutex);
    use(immortal<std::array<Settings, max_devices>>()[current_device]);
  });
}

cudaError_t report_version(int* version) {
  if (version == nullptr) return record_error(cudaErrorInvalidValue);
  *version = CUDART_VERSION;
  return cudaSuccess;
}

// Other devices are waited for only if they may be using what goes.
void reset(int device) {
  DeviceSet users = only(device);
  for (const Allocation& allocation : allocations().all_of(device)) {
    if (!allocation.is_symbol || allocation.kind == MemoryKind::device) users |= possible_users(allocation);
  }
  scheduler().wait_for_devices(users);
  flush_device_output();
  destroy_events_of(device);
  destroy_streams_of(device);
  destroy_textures_and_surfaces_of(device);
  destroy_arrays_of(device);
  destroy_pools_of(device);
  for (const Allocation& allocation : allocations().all_of(device)) {
    if (allocation.kind == MemoryKind::managed) forget_advice(allocation.begin, allocation.bytes);
    if (!allocation.is_symbol) allocations().remove(allocation.begin);
  }
  forget_peers(device);
  reset_symbols(device);
  reset_kernel_attributes(device);
  scheduler().clear_device_error(device);
}

}  // namespace

cudaError_t cudaRuntimeGetVersion(int* version) { return report_version(version); }

cudaError_t cudaDriverGetVersion(int* version) { return report_version(version); }

// As in CUDA, this one answers anywhere, even after fork.
cudaError_t cudaGetDeviceCount(int* count) {
  if (count == nullptr) return record_error(cudaErrorInvalidValue);
  *count = device_count();
  return *count != 0 ? cudaSuccess : record_error(topology().status);
}

cudaError_t cudaGetDevice(int* device) {
  return query([&] { output(device) = current_device; });
}

cudaError_t cudaSetDevice(int device) {
  return query([&] {
    require_device(device);
    current_device = device;
  });
}

// The devices are alike.

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return query([&] {
    require(wanted != nullptr);
    output(device) = 0;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return with_settings([&](Settings& settings) { output(flags) = settings.flags; });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return with_settings([&](Settings& settings) {
    require(flags < 2 * cudaDeviceLmemResizeToMax && __builtin_popcount(flags & cudaDeviceScheduleMask) <= 1);
    settings.flags = flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return with_settings([&](Settings& settings) { output(value) = settings.limit(limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return with_settings([&](Settings& settings) {
    require(limit != cudaLimitStackSize || value <= max_thread_stack_bytes);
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
    require(preference >= cudaFuncCachePreferNone && preference <= cudaFuncCachePreferEqual);
    settings.cache_preference = preference;
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return query([&] {
    require_device(device);
    require(text != nullptr && length > 0);
    require(std::snprintf(text, static_cast<size_t>(length), "0000:%02X:00.0", topology().slots[device]) < length);
  });
}

// The address is [domain:]bus:device[.function] in hexadecimal, and only the bus is ever other than zero.
cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return query([&] {
    require(device != nullptr && text != nullptr);
    require(text[std::strspn(text, "0123456789abcdefABCDEF:.")] == '\0' && std::strchr(text, ':') != nullptr);
    const char* const last_colon = std::strrchr(text, ':');
    const char* const bus = std::strchr(text, ':') == last_colon ? text : std::strchr(text, ':') + 1;
    const bool rest_is_zero =
        text + std::strspn(text, "0:") >= bus && last_colon[std::strspn(last_colon, "0:.")] == '\0';
    const int* const slots = topology().slots;
    const auto found = std::find(slots, slots + device_count(), std::strtol(bus, nullptr, 16)) - slots;
    require(rest_is_zero && found < device_count(), cudaErrorInvalidDevice);
    *device = static_cast<int>(found);
  });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* bank_size) {
  return call([&] { output(bank_size) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig bank_size) {
  return call(
      [&] { require(bank_size >= cudaSharedMemBankSizeDefault && bank_size <= cudaSharedMemBankSizeEightByte); });
}

// As in CUDA when no profiler is attached, these have nothing to do.
cudaError_t cudaProfilerStart() {
  return call([] {});
}

cudaError_t cudaProfilerStop() {
  return call([] {});
}

cudaError_t cudaDeviceSynchronize() {
  return query([] { synchronize_devices(only(current_device)); });
}

cudaError_t cudaDeviceReset() {
  const cudaError_t status = query([] { reset(current_device); });
  return status != cudaSuccess ? status : with_settings([](Settings& settings) { settings = {}; });
}
