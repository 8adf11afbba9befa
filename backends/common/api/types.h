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

// Holds the members that CUDA 13 dropped too.
struct cudaDeviceProp {
  char name[256];
  cudaUUID_t uuid;
  int major, minor, multiProcessorCount, clockRate, computeMode, singleToDoublePrecisionPerfRatio;

  int warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  int maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, regsPerBlock, regsPerMultiprocessor;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor, reservedSharedMemPerBlock;

  size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment, texturePitchAlignment, surfaceAlignment;
  int memoryClockRate, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize, accessPolicyMaxWindowSize, ECCEnabled;
  int globalL1CacheSupported, localL1CacheSupported;

  int maxTexture1D, maxTexture2D[2], maxTexture3D[3], maxTexture1DLinear, maxTexture2DLinear[3];
  int maxTexture1DLayered[2], maxTexture2DLayered[3], maxTextureCubemap, maxTextureCubemapLayered[2];
  int maxSurface1D, maxSurface2D[2], maxSurface3D[3];
  int maxSurface1DLayered[2], maxSurface2DLayered[3], maxSurfaceCubemap, maxSurfaceCubemapLayered[2];

  int integrated, unifiedAddressing, canMapHostMemory, hostRegisterSupported, canUseHostPointerForRegisteredMem;
  int managedMemory, concurrentManagedAccess, directManagedMemAccessFromHost, hostNativeAtomicSupported;
  int pageableMemoryAccess, pageableMemoryAccessUsesHostPageTables, memoryPoolsSupported;

  int concurrentKernels, deviceOverlap, asyncEngineCount, streamPrioritiesSupported, computePreemptionSupported;
  int kernelExecTimeoutEnabled, cooperativeLaunch, cooperativeMultiDeviceLaunch, clusterLaunch;

  int pciDomainID, pciBusID, pciDeviceID, tccDriver, isMultiGpuBoard, multiGpuBoardGroupID;

  int maxTexture1DMipmap, maxTexture2DMipmap[2], maxTexture2DGather[2], maxTexture3DAlt[3];
  int hostRegisterReadOnlySupported, ipcEventSupported, deviceNumaConfig, deviceNumaId, hostNumaId;
  unsigned memoryPoolSupportedHandleTypes;

  // No device has these features, or tells these numbers.
  int sparseCudaArraySupported, deferredMappingCudaArraySupported, timelineSemaphoreInteropSupported;
  int gpuDirectRDMASupported, gpuDirectRDMAWritesOrdering, unifiedFunctionPointers, mpsEnabled;
  int hostNumaMultinodeIpcSupported;
  unsigned gpuDirectRDMAFlushWritesOptions, gpuPciDeviceID, gpuPciSubsystemID, luidDeviceNodeMask;
  char luid[8];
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
