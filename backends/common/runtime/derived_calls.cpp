// The functions of the API that are written over its other functions.
#include "derived_calls.hpp"

#include <algorithm>

#include "arrays.hpp"
#include "calls.hpp"

using namespace lockstep::detail::runtime;

namespace {

// Only devices have pools.
int device_with_pool(const cudaMemLocation* location, cudaMemAllocationType type) {
  require(type == cudaMemAllocationTypePinned && input(location).type != cudaMemLocationTypeInvalid);
  require(location->type == cudaMemLocationTypeDevice, cudaErrorNotSupported);
  return location->id;
}

}  // namespace

bool lockstep::detail::runtime::describe_location(void* value, size_t value_bytes, cudaMemRangeAttribute attribute,
                                                  const void* pointer, size_t bytes) {
  if (attribute < cudaMemRangeAttributePreferredLocationType ||
      attribute > cudaMemRangeAttributeLastPrefetchLocationId) {
    return false;
  }
  const cudaMemRangeAttribute whole = attribute <= cudaMemRangeAttributePreferredLocationId
                                          ? cudaMemRangeAttributePreferredLocation
                                          : cudaMemRangeAttributeLastPrefetchLocation;
  require_success(cudaMemRangeGetAttribute(value, value_bytes, whole, pointer, bytes));
  if (attribute == cudaMemRangeAttributePreferredLocationType ||
      attribute == cudaMemRangeAttributeLastPrefetchLocationType) {
    int& answer = *static_cast<int*>(value);
    answer = answer == cudaCpuDeviceId ? cudaMemLocationTypeHost
             : answer >= 0             ? cudaMemLocationTypeDevice
                                       : cudaMemLocationTypeInvalid;
  }
  return true;
}

cudaError_t cudaMemRangeGetAttributes(void** values, size_t* value_bytes, cudaMemRangeAttribute* attributes,
                                      size_t count, const void* pointer, size_t bytes) {
  return call([&] {
    require(values != nullptr && value_bytes != nullptr && attributes != nullptr && count != 0);
    for (size_t i = 0; i < count; ++i) {
      require_success(cudaMemRangeGetAttribute(values[i], value_bytes[i], attributes[i], pointer, bytes));
    }
  });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return query([&] {
    require_device(device);
    if ((flags & cudaInitDeviceFlagsAreValid) == 0) return cudaSuccess;
    const int before = device_in_use();
    require_success(cudaSetDevice(device));
    const cudaError_t status = cudaSetDeviceFlags(device_flags);
    require_success(cudaSetDevice(before));
    return status;
  });
}

// Every device is available, so a thread that is still on device 0 takes the first of the list.
cudaError_t cudaSetValidDevices(int* devices, int count) {
  return query([&] {
    int installed = 0;
    require_success(cudaGetDeviceCount(&installed));
    require(count == 0 || (count > 0 && count <= installed && devices != nullptr));
    std::for_each(devices, devices + count, require_device);
    return count != 0 && device_in_use() == 0 ? cudaSetDevice(devices[0]) : cudaSuccess;
  });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* texels, const cudaChannelFormatDesc* format, int device) {
  return call([&] {
    require_device(device);
    layout_of(input(format));
    output(texels) = max_linear_texels;
  });
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t* pool, cudaMemLocation* location, cudaMemAllocationType type) {
  return call([&] { return cudaDeviceGetDefaultMemPool(pool, device_with_pool(location, type)); });
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t* pool, cudaMemLocation* location, cudaMemAllocationType type) {
  return call([&] { return cudaDeviceGetMemPool(pool, device_with_pool(location, type)); });
}

cudaError_t cudaMemSetMemPool(cudaMemLocation* location, cudaMemAllocationType type, cudaMemPool_t pool) {
  return call([&] { return cudaDeviceSetMemPool(device_with_pool(location, type), pool); });
}

// More shared memory never lets more blocks fit, so the answer is found a bit at a time.
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* kernel, int blocks, int block_size) {
  return call([&] {
    const auto fit_with = [&](size_t shared_bytes) {
      int most = 0;
      require_success(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&most, kernel, block_size, shared_bytes));
      return most >= blocks;
    };
    require(blocks > 0 && fit_with(0));
    output(bytes) = 0;
    for (size_t step = size_t{1} << 20; step > 0; step /= 2) {
      if (fit_with(*bytes + step)) *bytes += step;
    }
  });
}
