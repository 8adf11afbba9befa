// The API for the attributes of streams and launches.
#include "stream_attributes.hpp"

#include <algorithm>

#include "calls.hpp"
#include "locked.hpp"

namespace lockstep::detail::runtime {

struct StreamNumbers {
  unsigned long long last = 0;
};

namespace {

constexpr cudaLaunchAttributeID attributes_of_streams[] = {
    cudaStreamAttributeAccessPolicyWindow, cudaStreamAttributeSynchronizationPolicy, cudaStreamAttributePriority,
    cudaStreamAttributeMemSyncDomainMap, cudaStreamAttributeMemSyncDomain};

// An H100 has so many. Here they are all the same one.
constexpr int most_domains = 4;

void require_of_streams(cudaLaunchAttributeID id) {
  require(std::count(std::begin(attributes_of_streams), std::end(attributes_of_streams), id) != 0);
}

// Zero along every axis asks for no cluster.
void require_no_cluster(uint3 blocks) {
  const bool is_even = blocks.x == blocks.y && blocks.y == blocks.z;
  require(is_even && blocks.x <= 1, cudaErrorInvalidClusterSize);
}

cudaLaunchAttributeValue value_of(cudaStream_t stream, cudaLaunchAttributeID id, cudaLaunchAttributeValue otherwise) {
  const std::shared_ptr<StreamAttributes> attributes = attributes_of_stream(stream);
  const Locked<StreamNumbers> lock;
  const auto entry = attributes->values.find(id);
  return entry != attributes->values.end() ? entry->second : otherwise;
}

}  // namespace

void require_valid(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value) {
  switch (id) {
    case cudaLaunchAttributeAccessPolicyWindow: {
      // A window of no bytes turns the policy off, and programs leave its other members unset.
      const cudaAccessPolicyWindow& window = value.accessPolicyWindow;
      if (window.num_bytes == 0) return;
      return require(window.hitRatio >= 0 && window.hitRatio <= 1 && window.missProp != cudaAccessPropertyPersisting);
    }
    case cudaLaunchAttributeSynchronizationPolicy:
      return require(value.syncPolicy >= cudaSyncPolicyAuto && value.syncPolicy <= cudaSyncPolicyBlockingSync);
    case cudaLaunchAttributeClusterDimension: return require_no_cluster(value.clusterDim);
    case cudaLaunchAttributeClusterSchedulingPolicyPreference:
      return require(is_at_most(value.clusterSchedulingPolicyPreference, cudaClusterSchedulingPolicyLoadBalancing));
    case cudaLaunchAttributeProgrammaticEvent: return require(value.programmaticEvent.event != nullptr);
    case cudaLaunchAttributeLaunchCompletionEvent: return require(value.launchCompletionEvent.event != nullptr);
    case cudaLaunchAttributeMemSyncDomain:
      return require(is_at_most(value.memSyncDomain, cudaLaunchMemSyncDomainRemote));
    case cudaLaunchAttributeDeviceUpdatableKernelNode:
      return require(value.deviceUpdatableKernelNode.deviceUpdatable == 0, cudaErrorNotSupported);
    case cudaLaunchAttributeMemSyncDomainMap:
      return require(std::max(value.memSyncDomainMap.default_, value.memSyncDomainMap.remote) < most_domains);
    case cudaLaunchAttributePreferredSharedMemoryCarveout:
      return require(value.sharedMemCarveout <= cudaSharedmemCarveoutMaxShared);
    case cudaLaunchAttributeNvlinkUtilCentricScheduling: return require(value.nvlinkUtilCentricScheduling <= 1);
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeCooperative:
    case cudaLaunchAttributeProgrammaticStreamSerialization:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributePreferredClusterDimension: return;
  }
  throw Failure{cudaErrorInvalidValue};
}

std::shared_ptr<StreamAttributes> attributes_in(std::shared_ptr<StreamAttributes>& place) {
  const Locked<StreamNumbers> lock;
  if (place == nullptr) place = std::make_shared<StreamAttributes>();
  return place;
}

int priority_of(cudaStream_t stream, int original) {
  cudaLaunchAttributeValue value{};
  value.priority = original;
  return value_of(stream, cudaStreamAttributePriority, value).priority;
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t lockstep::detail::read_launch_attributes(const cudaLaunchConfig_t* launch, LaunchDemands& demands) {
  return call([&] {
    require(input(launch).attrs != nullptr || launch->numAttrs == 0);
    for (unsigned i = 0; i < launch->numAttrs; ++i) {
      const auto& [id, value] = launch->attrs[i];
      require(id != cudaLaunchAttributeSynchronizationPolicy);
      require_valid(id, value);
      if (id == cudaLaunchAttributeCooperative) demands.is_cooperative = value.cooperative != 0;
      if (id == cudaLaunchAttributeProgrammaticEvent) {
        demands.triggers[0] = {value.programmaticEvent.event, value.programmaticEvent.flags};
      }
      if (id == cudaLaunchAttributeLaunchCompletionEvent) {
        demands.triggers[1] = {value.launchCompletionEvent.event, value.launchCompletionEvent.flags};
      }
    }
  });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return call([&] {
    const std::shared_ptr<StreamAttributes> attributes = attributes_of_stream(stream);
    Locked<StreamNumbers> numbers;
    if (attributes->id == 0) attributes->id = ++numbers->last;
    output(id) = attributes->id;
  });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return call([&] { output(device) = device_of_stream(stream); });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, cudaStreamAttrValue* value) {
  return call([&] {
    require_of_streams(attribute);
    cudaStreamAttrValue initial{};
    if (attribute == cudaStreamAttributeSynchronizationPolicy) initial.syncPolicy = cudaSyncPolicyAuto;
    if (attribute == cudaStreamAttributePriority) require_success(cudaStreamGetPriority(stream, &initial.priority));
    output(value) = value_of(stream, attribute, initial);
  });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue* value) {
  return call([&] {
    require_of_streams(attribute);
    cudaStreamAttrValue kept = input(value);
    require_valid(attribute, kept);
    if (attribute == cudaStreamAttributePriority) {
      int least = 0, greatest = 0;
      require_success(cudaDeviceGetStreamPriorityRange(&least, &greatest));
      kept.priority = std::clamp(kept.priority, greatest, least);
    }
    const std::shared_ptr<StreamAttributes> attributes = attributes_of_stream(stream);
    const Locked<StreamNumbers> lock;
    attributes->values[attribute] = kept;
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return call([&] {
    require(device_of_stream(to) == device_of_stream(from));
    for (const cudaStreamAttrID attribute : attributes_of_streams) {
      cudaStreamAttrValue value{};
      require_success(cudaStreamGetAttribute(from, attribute, &value));
      require_success(cudaStreamSetAttribute(to, attribute, &value));
    }
  });
}

// No part of the cache can be set aside.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return call([] {});
}
