// What device code may ask about its device and about kernels.
#pragma once

#include "errors.hpp"

namespace lockstep {
namespace detail {
namespace children {

template <class T>
cudaError_t give_fact(T* place, unsigned number, cudaError_t otherwise = cudaErrorInvalidValue) {
  const Word fact = lockstep_child_fact(number);
  return fact != no_fact ? give(place, fact) : noted(otherwise);
}

LOCKSTEP_IN_KERNELS(cudaRuntimeGetVersion, cudaError_t, get_version, int* version) {
  return give(version, CUDART_VERSION);
}

LOCKSTEP_IN_KERNELS(cudaGetDevice, cudaError_t, get_device, int* device) { return give_fact(device, device_fact); }

LOCKSTEP_IN_KERNELS(cudaGetDeviceCount, cudaError_t, count_devices, int* count) {
  return give_fact(count, device_count_fact);
}

LOCKSTEP_IN_KERNELS(cudaDeviceGetCacheConfig, cudaError_t, get_cache_preference, cudaFuncCache* preference) {
  return give_fact(preference, cache_preference_fact);
}

LOCKSTEP_IN_KERNELS(cudaDeviceGetSharedMemConfig, cudaError_t, get_bank_size, cudaSharedMemConfig* bank_size) {
  return give(bank_size, cudaSharedMemBankSizeFourByte);
}

LOCKSTEP_IN_KERNELS(cudaDeviceGetLimit, cudaError_t, get_limit, size_t* value, cudaLimit limit) {
  if (static_cast<unsigned>(limit) >= first_attribute_fact - first_limit_fact) return noted(cudaErrorInvalidValue);
  return give_fact(value, first_limit_fact + static_cast<unsigned>(limit), cudaErrorUnsupportedLimit);
}

LOCKSTEP_IN_KERNELS(cudaDeviceGetAttribute, cudaError_t, get_attribute, int* value, cudaDeviceAttr attribute,
                    int device) {
  if (static_cast<Word>(device) >= lockstep_child_fact(device_count_fact)) return noted(cudaErrorInvalidDevice);
  const auto number = static_cast<unsigned>(attribute);
  if (number >= attributes_of_a_device) return noted(cudaErrorInvalidValue);
  return give_fact(value, first_attribute_fact + device * attributes_of_a_device + number);
}

LOCKSTEP_IN_KERNELS(cudaFuncGetAttributes_lockstep, cudaError_t, get_attributes, cudaFuncAttributes* place,
                    const void* kernel) {
  KernelFacts facts{};
  if (!lockstep_child_kernel(kernel, &facts)) return noted(cudaErrorInvalidDeviceFunction);
  cudaFuncAttributes attributes{};
  attributes.sharedSizeBytes = facts.shared_bytes;
  attributes.constSizeBytes = facts.constant_bytes;
  attributes.localSizeBytes = facts.local_bytes;
  attributes.maxThreadsPerBlock = facts.thread_limit;
  attributes.maxDynamicSharedSizeBytes = facts.dynamic_shared_limit;
  attributes.numRegs = facts.registers;
  attributes.ptxVersion = facts.ptx_version;
  attributes.binaryVersion = facts.binary_version;
  attributes.preferredShmemCarveout = facts.carveout;
  return give(place, attributes);
}

LOCKSTEP_IN_KERNELS(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, cudaError_t, count_resident_blocks,
                    int* blocks, const void* kernel, int threads, size_t shared_bytes, unsigned flags) {
  if (threads <= 0 || flags > cudaOccupancyDisableCachingOverride) return noted(cudaErrorInvalidValue);
  KernelFacts facts{};
  if (!lockstep_child_kernel(kernel, &facts)) return noted(cudaErrorInvalidDeviceFunction);
  const bool fits = threads <= facts.thread_limit && shared_bytes <= static_cast<size_t>(facts.dynamic_shared_limit);
  return give(blocks, fits ? lockstep_child_occupancy(kernel, threads, static_cast<unsigned>(shared_bytes)) : 0);
}

LOCKSTEP_IN_KERNELS(cudaOccupancyMaxActiveBlocksPerMultiprocessor, cudaError_t, count_resident_blocks, int* blocks,
                    const void* kernel, int threads, size_t shared_bytes) {
  return count_resident_blocks(blocks, kernel, threads, shared_bytes, cudaOccupancyDefault);
}

}  // namespace children
}  // namespace detail
}  // namespace lockstep
