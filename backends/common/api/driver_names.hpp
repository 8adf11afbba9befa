// The driver API is not offered. But since CCCL 3.1, Thrust and CUB include libcu++'s wrappers for it, which they never
// call. These are the names that those wrappers need to be parsed. Code that would reach the driver does not compile.
#pragma once

#define CUDAAPI
#define LOCKSTEP_NO_DRIVER \
  __attribute__((error("the driver API is not offered on this backend; it needs -DBACKEND=cuda")))

enum CUresult : int { CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE };
enum CUdriverProcAddressQueryResult : int {
  CU_GET_PROC_ADDRESS_SUCCESS,
  CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT = 2
};
enum CUmemorytype : int { CU_MEMORYTYPE_HOST = 1, CU_MEMORYTYPE_DEVICE };
enum CUmemLocationType : int { CU_MEM_LOCATION_TYPE_DEVICE = 1, CU_MEM_LOCATION_TYPE_HOST };
enum CUmemAccess_flags : int { CU_MEM_ACCESS_FLAGS_PROT_READ = 1 };
enum CUpointer_attribute : int {
  CU_POINTER_ATTRIBUTE_CONTEXT = 1,
  CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
  CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
  CU_POINTER_ATTRIBUTE_HOST_POINTER,
  CU_POINTER_ATTRIBUTE_IS_MANAGED = 8,
  CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
  CU_POINTER_ATTRIBUTE_MAPPED = 13,
  CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE = 17
};
enum CUtensorMapDataType : int {
  CU_TENSOR_MAP_DATA_TYPE_UINT8,
  CU_TENSOR_MAP_DATA_TYPE_UINT16,
  CU_TENSOR_MAP_DATA_TYPE_UINT32,
  CU_TENSOR_MAP_DATA_TYPE_INT32,
  CU_TENSOR_MAP_DATA_TYPE_UINT64,
  CU_TENSOR_MAP_DATA_TYPE_INT64,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
  CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN8B,
  CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN16B,
  CU_TENSOR_MAP_DATA_TYPE_16U6_ALIGN16B
};
enum CUevent_wait_flags : int { CU_EVENT_WAIT_DEFAULT };
enum CUgreenCtxCreate_flags : int { CU_GREEN_CTX_DEFAULT_STREAM = 1 };

enum CUdevice_attribute : int;
enum CUfunction_attribute : int;
enum CUjit_option : int;
enum CUkernelNodeAttrID : int;
enum CUlibraryOption : int;
enum CUmemAllocationType_enum : int;
enum CUmemPool_attribute : int;
enum CUtensorMapFloatOOBfill : int;
enum CUtensorMapInterleave : int;
enum CUtensorMapL2promotion : int;
enum CUtensorMapSwizzle : int;

using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUstream = cudaStream_t;
using CUevent = cudaEvent_t;
using CUmemoryPool = cudaMemPool_t;
using CUhostFn = cudaHostFn_t;
using CUstreamCallback = void (*)(CUstream, CUresult, void*);
using CUcontext = struct CUctx_st*;
using CUfunction = struct CUfunc_st*;
using CUgraph = struct CUgraph_st*;
using CUgraphNode = struct CUgraphNode_st*;
using CUgreenCtx = struct CUgreenCtx_st*;
using CUkernel = struct CUkern_st*;
using CUlibrary = struct CUlib_st*;

struct CUmemLocation {
  CUmemLocationType type;
  int id;
};
struct CUmemcpyAttributes {
  unsigned flags;
};
struct alignas(64) CUtensorMap_st {
  unsigned long long opaque[16];
};
using CUtensorMap = CUtensorMap_st;
struct CUDA_KERNEL_NODE_PARAMS;
struct CUlaunchConfig;
struct CUmemAccessDesc;
struct CUmemPoolProps;
union CUkernelNodeAttrValue;

namespace lockstep {
namespace detail {

using DriverCall = CUresult(...);

// The wrappers load NVIDIA's driver themselves, so no call of theirs names one of its functions. Each does pass this
// flag, to look its function up.
struct DriverLookup {
  operator int() const LOCKSTEP_NO_DRIVER;
};

}  // namespace detail
}  // namespace lockstep

constexpr lockstep::detail::DriverLookup CU_GET_PROC_ADDRESS_DEFAULT{};
LOCKSTEP_NO_DRIVER CUresult cuGetProcAddress(const char*, void**, int, int, CUdriverProcAddressQueryResult*);

LOCKSTEP_NO_DRIVER lockstep::detail::DriverCall cuCtxFromGreenCtx, cuCtxGetCurrent, cuCtxGetDevice, cuCtxPopCurrent,
    cuCtxPushCurrent, cuDeviceCanAccessPeer, cuDeviceGet, cuDeviceGetAttribute, cuDeviceGetCount, cuDeviceGetName,
    cuDevicePrimaryCtxGetState, cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRetain, cuDriverGetVersion, cuEventCreate,
    cuEventDestroy, cuEventElapsedTime, cuEventQuery, cuEventRecord, cuEventSynchronize, cuFuncGetAttribute,
    cuFuncSetAttribute, cuGraphAddKernelNode, cuGraphKernelNodeSetAttribute, cuGreenCtxCreate, cuGreenCtxDestroy,
    cuGreenCtxGetId, cuInit, cuKernelGetAttribute, cuKernelGetFunction, cuKernelGetLibrary, cuKernelGetName,
    cuLaunchHostFunc, cuLaunchKernelEx, cuLibraryGetGlobal, cuLibraryGetKernel, cuLibraryGetManaged, cuLibraryLoadData,
    cuLibraryUnload, cuMemAllocFromPoolAsync, cuMemAllocHost, cuMemAllocManaged, cuMemFree, cuMemFreeAsync,
    cuMemFreeHost, cuMemGetDefaultMemPool, cuMemPoolCreate, cuMemPoolDestroy, cuMemPoolGetAccess, cuMemPoolGetAttribute,
    cuMemPoolSetAccess, cuMemPoolSetAttribute, cuMemPoolTrimTo, cuMemcpyAsync, cuMemcpyBatchAsync, cuMemsetD16Async,
    cuMemsetD32Async, cuMemsetD8Async, cuPointerGetAttribute, cuPointerGetAttributes, cuStreamAddCallback,
    cuStreamCreateWithPriority, cuStreamDestroy, cuStreamGetCtx, cuStreamGetCtx_v2, cuStreamGetDevice, cuStreamGetId,
    cuStreamGetPriority, cuStreamQuery, cuStreamSynchronize, cuStreamWaitEvent, cuTensorMapEncodeTiled;

#undef LOCKSTEP_NO_DRIVER
