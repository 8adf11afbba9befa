// The API for placing managed memory. That has only one place to be, so advice is only kept to be read back.
#include "managed.hpp"

#include <algorithm>
#include <array>

#include "../../common/runtime/derived_calls.hpp"
#include "allocations.hpp"
#include "api.hpp"
#include "lifetime.hpp"
#include "streams.hpp"

namespace lockstep::detail::runtime {
namespace {

// Each entry but the first holds a device's number, or cudaCpuDeviceId. After the host's accessor come the devices'.
enum Entry : int { read_mostly, preferred, prefetched, host_accessor, entry_count = host_accessor + 1 + max_devices };
using Advice = std::array<int, entry_count>;

constexpr Advice no_advice = [] {
  Advice advice{};
  for (int entry = preferred; entry < entry_count; ++entry) advice[entry] = cudaInvalidDeviceId;
  return advice;
}();

int accessor_entry(int device) { return host_accessor + device - cudaCpuDeviceId; }

class AdviceByAddress {
 public:
  void set(const void* pointer, size_t bytes, int entry, int value) {
    const std::lock_guard lock(mutex_);
    const auto end = split(address(pointer) + bytes);
    for (auto run = split(address(pointer)); run != end; ++run) run->second[entry] = value;
  }

  // The value that the whole range has, or else that of no advice.
  int get(const void* pointer, size_t bytes, int entry) {
    const std::lock_guard lock(mutex_);
    const auto first = std::prev(runs_.upper_bound(address(pointer)));
    const int value = first->second[entry];
    const auto agrees = [&](const auto& run) { return run.second[entry] == value; };
    return std::all_of(first, runs_.lower_bound(address(pointer) + bytes), agrees) ? value : no_advice[entry];
  }

  // For a whole allocation, which has no advised neighbour: allocations have slack between them.
  void forget(const void* pointer, size_t bytes) {
    const std::lock_guard lock(mutex_);
    runs_.erase(runs_.lower_bound(address(pointer)), runs_.upper_bound(address(pointer) + bytes));
  }

 private:
  using Runs = std::map<uintptr_t, Advice>;

  static uintptr_t address(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
  Runs::iterator split(uintptr_t at) { return runs_.emplace(at, std::prev(runs_.upper_bound(at))->second).first; }

  std::mutex mutex_;
  Runs runs_{{0, no_advice}};  // Each lasts until the next begins.
};

AdviceByAddress& advice_table() { return immortal<AdviceByAddress>(); }

void require_managed(const void* pointer, size_t bytes) {
  const std::optional<Allocation> allocation = allocations().find(pointer);
  require(allocation && allocation->kind == MemoryKind::managed && bytes != 0 && allocation->has_room(pointer, bytes));
}

int device_at(cudaMemLocation location) {
  require(location.type >= cudaMemLocationTypeDevice && location.type <= cudaMemLocationTypeHostNumaCurrent);
  if (location.type != cudaMemLocationTypeDevice) return cudaCpuDeviceId;
  require_device(location.id);
  return location.id;
}

cudaMemLocation location_of(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

void advise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
  const auto set = [&](int entry, int value) { advice_table().set(pointer, bytes, entry, value); };
  const auto accessor = [&] { return accessor_entry(device_at(location)); };
  switch (advice) {
    case cudaMemAdviseSetReadMostly: return set(read_mostly, 1);
    case cudaMemAdviseUnsetReadMostly: return set(read_mostly, 0);
    case cudaMemAdviseSetPreferredLocation: return set(preferred, device_at(location));
    case cudaMemAdviseUnsetPreferredLocation: return set(preferred, cudaInvalidDeviceId);
    case cudaMemAdviseSetAccessedBy: return set(accessor(), device_at(location));
    case cudaMemAdviseUnsetAccessedBy: return set(accessor(), cudaInvalidDeviceId);
  }
  throw Failure{cudaErrorInvalidValue};
}

std::vector<int> read_advice(const void* pointer, size_t bytes, cudaMemRangeAttribute attribute) {
  const auto get = [&](int entry) { return advice_table().get(pointer, bytes, entry); };
  switch (attribute) {
    case cudaMemRangeAttributeReadMostly: return {get(read_mostly)};
    case cudaMemRangeAttributePreferredLocation: return {get(preferred)};
    case cudaMemRangeAttributeLastPrefetchLocation: return {get(prefetched)};
    case cudaMemRangeAttributeAccessedBy: {
      std::vector<int> accessors;
      for (int device = 0; device < device_count(); ++device) {
        if (get(accessor_entry(device)) == device) accessors.push_back(device);
      }
      accessors.push_back(get(host_accessor));
      return accessors;
    }
  }
  throw Failure{cudaErrorInvalidValue};
}

}  // namespace

void forget_advice(const void* pointer, size_t bytes) { advice_table().forget(pointer, bytes); }

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                                    cudaStream_t stream) {
  return call([&] {
    find_stream(stream);
    require(flags == 0);
    require_managed(pointer, bytes);
    advice_table().set(pointer, bytes, prefetched, device_at(location));
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device, cudaStream_t stream) {
  return cudaMemPrefetchAsync_v2(pointer, bytes, location_of(device), 0, stream);
}

cudaError_t cudaMemAdvise_v2(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
  return call([&] {
    require_managed(pointer, bytes);
    advise(pointer, bytes, advice, location);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise_v2(pointer, bytes, advice, location_of(device));
}

cudaError_t cudaMemRangeGetAttribute(void* value, size_t value_bytes, cudaMemRangeAttribute attribute,
                                     const void* pointer, size_t bytes) {
  return call([&] {
    if (describe_location(value, value_bytes, attribute, pointer, bytes)) return;
    require_managed(pointer, bytes);
    const size_t count = value_bytes / sizeof(int);
    require(value != nullptr && value_bytes % sizeof(int) == 0);
    require(attribute == cudaMemRangeAttributeAccessedBy ? count != 0 : count == 1);
    const std::vector<int> answers = read_advice(pointer, bytes, attribute);
    for (size_t i = 0; i < count; ++i) {
      static_cast<int*>(value)[i] = i < answers.size() ? answers[i] : cudaInvalidDeviceId;
    }
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes, unsigned flags) {
  return call([&] {
    find_stream(stream);
    require_uncaptured(stream);
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle);
    require_managed(pointer, bytes != 0 ? bytes : 1);
  });
}
