// The types and constants of CUDA's runtime API that HIP lacks or defines differently, for C and C++.
// The includer defines the others.
#pragma once

#include "c_language.h"

// Programs test for this, as NVIDIA's helper_cuda.h does, to learn that the types are declared.
#define __DRIVER_TYPES_H__

enum cudaError LOCKSTEP_INT {
#define LOCKSTEP_ERROR(name, code, description) name = (code),
#include "errors.def"
#undef LOCKSTEP_ERROR
};
typedef cudaError cudaError_t;

enum cudaDeviceAttr LOCKSTEP_INT {
#define LOCKSTEP_ATTRIBUTE(name, code, member) name = (code),
#include "attributes.def"
#undef LOCKSTEP_ATTRIBUTE
};
#define cudaDevAttrMax ((cudaDeviceAttr)148)
#define cudaDevAttrMaxTimelineSemaphoreInteropSupported cudaDevAttrTimelineSemaphoreInteropSupported

enum cudaMemoryType LOCKSTEP_INT {
  cudaMemoryTypeUnregistered,
  cudaMemoryTypeHost,
  cudaMemoryTypeDevice,
  cudaMemoryTypeManaged
};
enum cudaMemLocationType LOCKSTEP_INT {
  cudaMemLocationTypeInvalid,
  cudaMemLocationTypeNone = cudaMemLocationTypeInvalid,
  cudaMemLocationTypeDevice,
  cudaMemLocationTypeHost,
  cudaMemLocationTypeHostNuma,
  cudaMemLocationTypeHostNumaCurrent
};
enum cudaSharedCarveout LOCKSTEP_INT {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1 = 0,
  cudaSharedmemCarveoutMaxShared = 100
};
enum cudaDeviceNumaConfig LOCKSTEP_INT { cudaDeviceNumaConfigNone, cudaDeviceNumaConfigNumaNode };

// HIP's enumeration lacks these.
#define cudaMemRangeAttributePreferredLocationType ((cudaMemRangeAttribute)5)
#define cudaMemRangeAttributePreferredLocationId ((cudaMemRangeAttribute)6)
#define cudaMemRangeAttributeLastPrefetchLocationType ((cudaMemRangeAttribute)7)
#define cudaMemRangeAttributeLastPrefetchLocationId ((cudaMemRangeAttribute)8)

typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void* data);

#define cudaEventWaitDefault 0
enum LOCKSTEP_UNSIGNED { cudaEventRecordDefault, cudaEventRecordExternal };
enum LOCKSTEP_UNSIGNED { cudaOccupancyDisableCachingOverride = 1 };
#define cudaHostRegisterReadOnly 8
#define cudaDeviceBlockingSync 4
#define cudaDeviceMask 0xff
#define cudaInitDeviceFlagsAreValid 1
#define cudaPeerAccessDefault 0
#define CUDA_IPC_HANDLE_SIZE 64

// These name the values of attributes, which CCCL spells out. No device here has the features.
enum cudaFlushGPUDirectRDMAWritesOptions LOCKSTEP_INT {
  cudaFlushGPUDirectRDMAWritesOptionHost = 1,
  cudaFlushGPUDirectRDMAWritesOptionMemOps
};
enum cudaGPUDirectRDMAWritesOrdering LOCKSTEP_INT {
  cudaGPUDirectRDMAWritesOrderingNone,
  cudaGPUDirectRDMAWritesOrderingOwner = 100,
  cudaGPUDirectRDMAWritesOrderingAllDevices = 200
};

struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};

struct cudaMemPoolProps {
  cudaMemAllocationType allocType;
  cudaMemAllocationHandleType handleTypes;
  cudaMemLocation location;
  void* win32SecurityAttributes;
  size_t maxSize;
};

struct cudaMemPoolPtrExportData {
  unsigned char reserved[64];
};

struct cudaMemAccessDesc {
  cudaMemLocation location;
  cudaMemAccessFlags flags;
};

struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  void* devicePointer;
  void* hostPointer;
};

// Laid out as in CUDA 12, for the binaries that load libcudart.so. What CUDA 13 added lies in the room that was
// reserved.
struct cudaDeviceProp {
  char name[256];
  cudaUUID_t uuid;
  char luid[8];
  unsigned luidDeviceNodeMask;
  size_t totalGlobalMem, sharedMemPerBlock;
  int regsPerBlock, warpSize;
  size_t memPitch;
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], clockRate;
  size_t totalConstMem;
  int major, minor;
  size_t textureAlignment, texturePitchAlignment;
  int deviceOverlap, multiProcessorCount, kernelExecTimeoutEnabled, integrated, canMapHostMemory, computeMode;

  int maxTexture1D, maxTexture1DMipmap, maxTexture1DLinear;
  int maxTexture2D[2], maxTexture2DMipmap[2], maxTexture2DLinear[3], maxTexture2DGather[2];
  int maxTexture3D[3], maxTexture3DAlt[3], maxTextureCubemap;
  int maxTexture1DLayered[2], maxTexture2DLayered[3], maxTextureCubemapLayered[2];
  int maxSurface1D, maxSurface2D[2], maxSurface3D[3];
  int maxSurface1DLayered[2], maxSurface2DLayered[3], maxSurfaceCubemap, maxSurfaceCubemapLayered[2];
  size_t surfaceAlignment;

  int concurrentKernels, ECCEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver, asyncEngineCount, unifiedAddressing;
  int memoryClockRate, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize, maxThreadsPerMultiProcessor;
  int streamPrioritiesSupported, globalL1CacheSupported, localL1CacheSupported;
  size_t sharedMemPerMultiprocessor;
  int regsPerMultiprocessor, managedMemory, isMultiGpuBoard, multiGpuBoardGroupID, hostNativeAtomicSupported;
  int singleToDoublePrecisionPerfRatio, pageableMemoryAccess, concurrentManagedAccess, computePreemptionSupported;
  int canUseHostPointerForRegisteredMem, cooperativeLaunch, cooperativeMultiDeviceLaunch;
  size_t sharedMemPerBlockOptin;
  int pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost;
  int maxBlocksPerMultiProcessor, accessPolicyMaxWindowSize;
  size_t reservedSharedMemPerBlock;
  int hostRegisterSupported, sparseCudaArraySupported, hostRegisterReadOnlySupported, timelineSemaphoreInteropSupported;
  int memoryPoolsSupported, gpuDirectRDMASupported;
  unsigned gpuDirectRDMAFlushWritesOptions;
  int gpuDirectRDMAWritesOrdering;
  unsigned memoryPoolSupportedHandleTypes;
  int deferredMappingCudaArraySupported, ipcEventSupported, clusterLaunch, unifiedFunctionPointers;

  int deviceNumaConfig, deviceNumaId, mpsEnabled, hostNumaId, hostNumaMultinodeIpcSupported;
  unsigned gpuPciDeviceID, gpuPciSubsystemID;
  int reserved[56];
};

enum cudaLimit LOCKSTEP_INT {
  cudaLimitStackSize,
  cudaLimitPrintfFifoSize,
  cudaLimitMallocHeapSize,
  cudaLimitDevRuntimeSyncDepth,
  cudaLimitDevRuntimePendingLaunchCount,
  cudaLimitMaxL2FetchGranularity,
  cudaLimitPersistingL2CacheSize
};
