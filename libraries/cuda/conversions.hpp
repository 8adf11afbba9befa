// The driver's types as the runtime's.
#pragma once

#include <cstring>

#include "calls.hpp"

namespace lockstep::detail::cuda {

// NOLINTNEXTLINE(performance-no-int-to-ptr)
inline void* as_pointer(CUdeviceptr address) { return reinterpret_cast<void*>(address); }
inline void** as_pointer(CUdeviceptr* address) { return reinterpret_cast<void**>(address); }
inline CUdeviceptr as_address(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

template <class To, class From>
To with_same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);  // NOLINT(bugprone-sizeof-expression, bugprone-bitwise-pointer-cast)
  return to;
}

// Handles and numbers are the same in both. A type that the runtime does not take fails to compile at the call.
template <class T>
T to_runtime(T same) {
  return same;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define LOCKSTEP_SAME_BITS(Driver, Runtime)                                          \
  inline Runtime to_runtime(Driver value) { return with_same_bits<Runtime>(value); } \
  inline auto to_runtime(std::add_pointer_t<Driver> value) {                         \
    return reinterpret_cast<std::add_pointer_t<Runtime>>(value);                     \
  }                                                                                  \
  inline auto to_runtime(std::add_pointer_t<const Driver> value) {                   \
    return reinterpret_cast<std::add_pointer_t<const Runtime>>(value);               \
  }
// NOLINTEND(bugprone-macro-parentheses)

// On hip many of the runtime's enumerations are HIP's, so the compiler checks that one's last value is the driver's.
#define LOCKSTEP_SAME_VALUES(Driver, Runtime, last, runtime_last)          \
  static_assert(static_cast<int>(last) == static_cast<int>(runtime_last)); \
  LOCKSTEP_SAME_BITS(Driver, Runtime)

LOCKSTEP_SAME_VALUES(CUlimit, cudaLimit, CU_LIMIT_PERSISTING_L2_CACHE_SIZE, cudaLimitPersistingL2CacheSize)
LOCKSTEP_SAME_VALUES(CUfunc_cache, cudaFuncCache, CU_FUNC_CACHE_PREFER_EQUAL, cudaFuncCachePreferEqual)
LOCKSTEP_SAME_VALUES(CUsharedconfig, cudaSharedMemConfig, CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE,
                     cudaSharedMemBankSizeEightByte)
LOCKSTEP_SAME_VALUES(CUmem_advise, cudaMemoryAdvise, CU_MEM_ADVISE_UNSET_ACCESSED_BY, cudaMemAdviseUnsetAccessedBy)
LOCKSTEP_SAME_VALUES(CUmem_range_attribute, cudaMemRangeAttribute, CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION,
                     cudaMemRangeAttributeLastPrefetchLocation)
LOCKSTEP_SAME_VALUES(CUmemPool_attribute, cudaMemPoolAttr, CU_MEMPOOL_ATTR_USED_MEM_HIGH, cudaMemPoolAttrUsedMemHigh)
LOCKSTEP_SAME_VALUES(CUmemAccess_flags, cudaMemAccessFlags, CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
                     cudaMemAccessFlagsProtReadWrite)
LOCKSTEP_SAME_VALUES(CUmemAllocationType, cudaMemAllocationType, CU_MEM_ALLOCATION_TYPE_PINNED,
                     cudaMemAllocationTypePinned)
LOCKSTEP_SAME_VALUES(CUmemAllocationHandleType, cudaMemAllocationHandleType, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                     cudaMemHandleTypePosixFileDescriptor)
LOCKSTEP_SAME_VALUES(CUaddress_mode, cudaTextureAddressMode, CU_TR_ADDRESS_MODE_BORDER, cudaAddressModeBorder)
LOCKSTEP_SAME_VALUES(CUfilter_mode, cudaTextureFilterMode, CU_TR_FILTER_MODE_LINEAR, cudaFilterModeLinear)
LOCKSTEP_SAME_BITS(CUmemLocation, cudaMemLocation)
LOCKSTEP_SAME_BITS(CUmemAccessDesc, cudaMemAccessDesc)
LOCKSTEP_SAME_BITS(CUmemcpyAttributes, cudaMemcpyAttributes)
LOCKSTEP_SAME_BITS(CUmemPoolPtrExportData, cudaMemPoolPtrExportData)
LOCKSTEP_SAME_BITS(CUlaunchAttributeID, cudaLaunchAttributeID)
LOCKSTEP_SAME_BITS(CUlaunchAttributeValue, cudaLaunchAttributeValue)
LOCKSTEP_SAME_BITS(CUarray, cudaArray_t)
LOCKSTEP_SAME_BITS(CUmipmappedArray, cudaMipmappedArray_t)
LOCKSTEP_SAME_BITS(CUstreamCaptureMode, cudaStreamCaptureMode)
LOCKSTEP_SAME_BITS(CUstreamCaptureStatus, cudaStreamCaptureStatus)
LOCKSTEP_SAME_BITS(CUgraphNodeType, cudaGraphNodeType)
LOCKSTEP_SAME_BITS(CUgraphMem_attribute, cudaGraphMemAttributeType)
LOCKSTEP_SAME_BITS(CUgraphEdgeData, cudaGraphEdgeData)
LOCKSTEP_SAME_BITS(CUgraphExecUpdateResultInfo, cudaGraphExecUpdateResultInfo)
LOCKSTEP_SAME_BITS(CUDA_MEMSET_NODE_PARAMS, cudaMemsetParams)
LOCKSTEP_SAME_BITS(CUDA_HOST_NODE_PARAMS, cudaHostNodeParams)
LOCKSTEP_SAME_BITS(CUipcMemHandle, cudaIpcMemHandle_t)
LOCKSTEP_SAME_BITS(CUipcEventHandle, cudaIpcEventHandle_t)

#undef LOCKSTEP_SAME_VALUES
#undef LOCKSTEP_SAME_BITS

inline auto to_runtime(const CUgraphEdgeData** edges) { return reinterpret_cast<const cudaGraphEdgeData**>(edges); }
inline const void* to_runtime(CUfunction function) { return function; }
inline const void* to_runtime(CUkernel kernel) { return kernel; }

// HIP counts these from zero.
inline cudaDeviceP2PAttr to_runtime(CUdevice_P2PAttribute attribute) {
  switch (attribute) {
    case CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK: return cudaDevP2PAttrPerformanceRank;
    case CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED: return cudaDevP2PAttrAccessSupported;
    case CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED: return cudaDevP2PAttrNativeAtomicSupported;
    case CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED: return cudaDevP2PAttrCudaArrayAccessSupported;
    default: fail(CUDA_ERROR_INVALID_VALUE);
  }
}

static_assert(CU_MEMHOSTALLOC_WRITECOMBINED == cudaHostAllocWriteCombined &&
              CU_MEMHOSTREGISTER_IOMEMORY == cudaHostRegisterIoMemory && CU_MEM_ATTACH_SINGLE == cudaMemAttachSingle &&
              CU_STREAM_NON_BLOCKING == cudaStreamNonBlocking && CU_EVENT_INTERPROCESS == cudaEventInterprocess &&
              CU_DEVICE_CPU == cudaCpuDeviceId);

size_t texel_bytes(CUarray array);
cudaMemPoolProps to_runtime(const CUmemPoolProps& properties);
cudaMemcpy3DParms to_runtime(const CUDA_MEMCPY3D& copy);

}  // namespace lockstep::detail::cuda
