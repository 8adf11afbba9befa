// What the driver tells of itself and of the devices.
#include <cstdio>
#include <string_view>

#include "api.hpp"
#include "backend.hpp"
#include "page_tables.hpp"

namespace lockstep::detail::cuda {
namespace {

const char* name_of(int result) {
  switch (result) {
#define LOCKSTEP_RESULT(name, code) \
  case code: return #name;
#include <lockstep/cuda/results.def>
#undef LOCKSTEP_RESULT
    default: return nullptr;
  }
}

cudaDeviceProp properties_of(CUdevice device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device));
  return properties;
}

}  // namespace

CUresult result_of(cudaError_t error) {
  if (error == cudaErrorInvalidDeviceFunction) return CUDA_ERROR_INVALID_HANDLE;
  if (error == cudaErrorInvalidSymbol) return CUDA_ERROR_NOT_FOUND;
  // The codes that only the runtime has tell which value was invalid.
  return name_of(error) != nullptr ? static_cast<CUresult>(error) : CUDA_ERROR_INVALID_VALUE;
}

void get_version(int* version) { check(cudaDriverGetVersion(version)); }

void get_error_name(CUresult error, const char** name) {
  require((output(name) = name_of(with_same_bits<int>(error))) != nullptr);
}

void get_error_text(CUresult error, const char** text) {
  get_error_name(error, text);
  *text = cudaGetErrorString(static_cast<cudaError_t>(error));
}

void look_up_function(const char* name, void** function, int version, cuuint64_t flags,
                      CUdriverProcAddressQueryResult* found) {
  int newest = 0;
  get_version(&newest);
  require(name != nullptr && version <= newest && flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  output(function) = nullptr;
  CUdriverProcAddressQueryResult result = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  for (const Function& candidate : all_functions()) {
    if (std::string_view(name) != candidate.name) continue;
    const bool is_per_thread = flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
    if (candidate.since <= version) *function = is_per_thread ? candidate.per_thread_address : candidate.address;
    result = *function != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
  }
  if (found != nullptr) *found = result;
}

void get_function(const char* name, void** function, int version, cuuint64_t flags) {
  look_up_function(name, function, version, flags, nullptr);
  require(*function != nullptr, CUDA_ERROR_NOT_FOUND);
}

CUdevice checked_device(int ordinal) {
  int count = 0;
  check(cudaGetDeviceCount(&count));
  require(ordinal >= 0 && ordinal < count, CUDA_ERROR_INVALID_DEVICE);
  return ordinal;
}

void get_device(CUdevice* device, int ordinal) { output(device) = checked_device(ordinal); }

void get_device_name(char* name, int length, CUdevice device) {
  require(name != nullptr && length > 0);
  std::snprintf(name, static_cast<size_t>(length), "%s", properties_of(device).name);
}

void get_uuid(CUuuid* uuid, CUdevice device) { output(uuid) = properties_of(device).uuid; }

void get_total_memory(size_t* bytes, CUdevice device) { output(bytes) = properties_of(device).totalGlobalMem; }

void get_device_attribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  checked_device(device);
  require(value != nullptr && is_at_most(attribute, CU_DEVICE_ATTRIBUTE_MAX));
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR: *value = has_omp_rows() ? 1 : 0; return;
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED: *value = has_virtual_memory() ? 1 : 0; return;
    case CU_DEVICE_ATTRIBUTE_CAN_TEX2D_GATHER: *value = 1; return;
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_MEM_OPS_V1:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS_V1:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR_V1:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_HANDLE_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_KMT_HANDLE_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS:
    case CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_ALGORITHM_MASK:
    case CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_MAXIMUM_LENGTH:
    case CU_DEVICE_ATTRIBUTE_HOST_NUMA_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HOST_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HOST_ALLOC_DMA_BUF_SUPPORTED: *value = 0; return;
    // The runtime has the others, under the same numbers.
    default: check(cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), device));
  }
}

void get_properties(CUdevprop* properties, CUdevice device) {
  const cudaDeviceProp all = properties_of(device);
  output(properties) = {all.maxThreadsPerBlock,
                        {all.maxThreadsDim[0], all.maxThreadsDim[1], all.maxThreadsDim[2]},
                        {all.maxGridSize[0], all.maxGridSize[1], all.maxGridSize[2]},
                        static_cast<int>(all.sharedMemPerBlock),
                        static_cast<int>(all.totalConstMem),
                        all.warpSize,
                        static_cast<int>(all.memPitch),
                        all.regsPerBlock,
                        all.clockRate,
                        static_cast<int>(all.textureAlignment)};
}

void get_capability(int* major, int* minor, CUdevice device) {
  check(cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device));
  check(cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device));
}

}  // namespace lockstep::detail::cuda
