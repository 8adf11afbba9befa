// What kernels may ask about kernels and about their device, as the host's API answers it for the device in use.
#pragma once

#include <optional>

#include "../children/requests.hpp"
#include "calls.hpp"

namespace lockstep::detail::children {

// The calls that are made while it lives do not change the thread's last error.
class KeptError {
 public:
  KeptError() = default;
  KeptError(const KeptError&) = delete;
  KeptError& operator=(const KeptError&) = delete;
  ~KeptError() {
    cudaGetLastError();
    runtime::record_error(before_);
  }

 private:
  cudaError_t before_ = cudaGetLastError();
};

inline Word find_fact(unsigned number) {
  const auto ask = [](auto value, auto call) {
    return call(&value) == cudaSuccess ? static_cast<Word>(value) : no_fact;
  };
  if (number == device_fact) return ask(0, cudaGetDevice);
  if (number == device_count_fact) return ask(0, cudaGetDeviceCount);
  if (number == cache_preference_fact) return ask(cudaFuncCachePreferNone, cudaDeviceGetCacheConfig);
  if (number < first_attribute_fact) {
    const auto limit = static_cast<cudaLimit>(number - first_limit_fact);
    return ask(size_t{0}, [&](size_t* value) { return cudaDeviceGetLimit(value, limit); });
  }
  const auto attribute = static_cast<cudaDeviceAttr>((number - first_attribute_fact) % attributes_of_a_device);
  const auto device = static_cast<int>((number - first_attribute_fact) / attributes_of_a_device);
  return ask(0, [&](int* value) { return cudaDeviceGetAttribute(value, attribute, device); });
}

inline std::optional<KernelFacts> find_kernel_facts(const void* stub, size_t argument_bytes) {
  cudaFuncAttributes found{};
  if (cudaFuncGetAttributes(&found, stub) != cudaSuccess) return std::nullopt;
  return KernelFacts{static_cast<unsigned>(argument_bytes),
                     static_cast<unsigned>(found.sharedSizeBytes),
                     static_cast<unsigned>(found.constSizeBytes),
                     static_cast<unsigned>(found.localSizeBytes),
                     found.maxThreadsPerBlock,
                     found.maxDynamicSharedSizeBytes,
                     found.numRegs,
                     found.ptxVersion,
                     found.binaryVersion,
                     found.preferredShmemCarveout};
}

// Zero if the API refuses the question.
inline int find_occupancy(const void* stub, int threads, size_t shared_bytes) {
  int blocks = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, stub, threads, shared_bytes);
  return blocks;
}

}  // namespace lockstep::detail::children
