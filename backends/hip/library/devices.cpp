// The API for finding devices, giving peers access, synchronizing and resetting.
#include <cstring>
#include <map>
#include <set>

#include "../../common/runtime/arrays.hpp"
#include "../../common/runtime/settings.hpp"
#include "../../common/runtime/textures.hpp"
#include "pools.hpp"
#include "rocm.hpp"

namespace lockstep::detail::runtime {

struct Devices {
  std::map<int, std::set<int>> peers;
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

size_t default_stack_bytes() { return 1024; }

void set_schedule(unsigned flag) { check(hipSetDeviceFlags(flag)); }

void set_stack_bytes(size_t bytes) {
  // ROCm's own check overflows.
  require(bytes <= 512 << 10);
#if HIP_VERSION >= 50300000
  check(hipDeviceSetLimit(hipLimitStackSize, bytes));
#else
  // This release gives a kernel that recurses what its compiler assumes.
  require(bytes <= 16 << 10);
#endif
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

unsigned lockstep::detail::hip::count_resets(int device) { return Locked<Devices>()->resets[device]; }

// As in CUDA, this one answers anywhere, even after fork.
cudaError_t cudaGetDeviceCount(int* count) {
  if (count == nullptr) return lockstep::detail::refuse_call(cudaErrorInvalidValue);
  notice_forks_and_errors();
  *count = device_count();
  return *count != 0 ? cudaSuccess : record_error(cudaErrorNoDevice);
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
  return call([&] {
    require_device(peer);
    require(flags == 0);
    allow_access(device_in_use(), peer);
    require(Locked<Devices>()->peers[device_in_use()].insert(peer).second, cudaErrorPeerAccessAlreadyEnabled);
  });
}

// ROCm's access stays on, since a pool may have been granted it too.
cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return call([&] {
    require_device(peer);
    require(Locked<Devices>()->peers[device_in_use()].erase(peer) != 0, cudaErrorPeerAccessNotEnabled);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return call([] {
    require_uncaptured_device();
    finish_device();
    destroy_retired_streams();
    trim_pools(Trim::to_thresholds);
  });
}

// It releases what the mapping has made. ROCm's own reset would also free the memory of __managed__ variables.
cudaError_t cudaDeviceReset() {
  return call([] {
    const int device = device_in_use();
    finish_device();
    forget_graphs_of(device);
    destroy_pools_of(device);
    destroy_streams_of(device);
    destroy_textures_and_surfaces_of(device);
    destroy_arrays_of(device);
    release_memory_of(device);
    reset_kernel_attributes(device);
    reset_variables(device);
    forget_settings(device);
    Locked<Devices> devices;
    devices->peers.erase(device);
    for (auto& [other, peers] : devices->peers) peers.erase(device);
    ++devices->resets[device];
  });
}
