// For C alone: the names of the runtime's types without their keyword.
#pragma once

// Naming an enumeration before its definition is an extension.
#pragma GCC system_header

#include "../../common/api/c_types.h"

typedef enum cudaComputeMode cudaComputeMode;
typedef enum cudaDeviceP2PAttr cudaDeviceP2PAttr;
typedef enum cudaFuncAttribute cudaFuncAttribute;
typedef enum cudaFuncCache cudaFuncCache;
typedef enum cudaMemAccessFlags cudaMemAccessFlags;
typedef enum cudaMemAllocationHandleType cudaMemAllocationHandleType;
typedef enum cudaMemAllocationType cudaMemAllocationType;
typedef enum cudaMemPoolAttr cudaMemPoolAttr;
typedef enum cudaMemRangeAttribute cudaMemRangeAttribute;
typedef enum cudaMemcpyKind cudaMemcpyKind;
typedef enum cudaMemoryAdvise cudaMemoryAdvise;
typedef enum cudaSharedMemConfig cudaSharedMemConfig;
typedef struct cudaExtent cudaExtent;
typedef struct cudaFuncAttributes cudaFuncAttributes;
typedef struct cudaIpcEventHandle_t cudaIpcEventHandle_t;
typedef struct cudaIpcMemHandle_t cudaIpcMemHandle_t;
typedef struct cudaMemcpy3DParms cudaMemcpy3DParms;
typedef struct cudaPitchedPtr cudaPitchedPtr;
typedef struct cudaPos cudaPos;
typedef struct cudaUUID_t cudaUUID_t;
