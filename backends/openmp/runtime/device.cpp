// The API for choosing, synchronizing and resetting a device.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "../../common/runtime/arrays.hpp"
#include "../../common/runtime/settings.hpp"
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

std::atomic<unsigned> resets[max_devices];

// Other devices are waited for only if they may be using what goes.
void reset(int device) {
  DeviceSet users = only(device);
  for (const Allocation& allocation : allocations().all_of(device)) {
    if (!allocation.is_symbol || allocation.kind == MemoryKind::device) users |= possible_users(allocation);
  }
  scheduler().wait_for_devices(users);
  flush_device_output();
  scheduler().clear_device_error(device);
  forget_graphs_of(device);
  destroy_events_of(device);
  destroy_streams_of(device);
  destroy_textures_and_surfaces_of(device);
  destroy_arrays_of(device);
  destroy_pools_of(device);
  for (const Allocation& allocation : allocations().all_of(device)) {
    if (allocation.kind == MemoryKind::managed) forget_advice(allocation.begin, allocation.bytes);
    if (!allocation.is_symbol && !allocation.is_mapped) allocations().remove(allocation.begin);
  }
  forget_peers(device);
  forget_settings(device);
  reset_symbols(device);
  reset_kernel_attributes(device);
  ++resets[device];
}

}  // namespace

unsigned runtime::count_resets(int device) { return resets[device]; }

// Stacks have the largest size anyway.
size_t runtime::default_stack_bytes() { return max_thread_stack_bytes; }

void runtime::set_stack_bytes(size_t bytes) { require(bytes <= max_thread_stack_bytes); }

// A thread that waits runs blocks, whatever the flag.
void runtime::set_schedule(unsigned /*flag*/) {}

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

cudaError_t cudaDeviceSynchronize() {
  return query([] {
    require_uncaptured_device();
    synchronize_devices(only(current_device));
  });
}

cudaError_t cudaDeviceReset() {
  return query([] { reset(current_device); });
}
