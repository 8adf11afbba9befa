// NVTX's names for the runtime's devices, streams and events.
#pragma once

#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>

#define NVTX_RESOURCE_CLASS_CUDART 5

typedef enum nvtxResourceCUDARTType_t {
  NVTX_RESOURCE_TYPE_CUDART_DEVICE = NVTX_RESOURCE_MAKE_TYPE(CUDART, 0),
  NVTX_RESOURCE_TYPE_CUDART_STREAM,
  NVTX_RESOURCE_TYPE_CUDART_EVENT
} nvtxResourceCUDARTType_t;

LOCKSTEP_NVTX_NAMES(nvtxNameCudaDevice, int)
LOCKSTEP_NVTX_NAMES(nvtxNameCudaStream, cudaStream_t)
LOCKSTEP_NVTX_NAMES(nvtxNameCudaEvent, cudaEvent_t)

#define nvtxNameCudaDevice LOCKSTEP_NVTX_TEXT(nvtxNameCudaDevice)
#define nvtxNameCudaStream LOCKSTEP_NVTX_TEXT(nvtxNameCudaStream)
#define nvtxNameCudaEvent LOCKSTEP_NVTX_TEXT(nvtxNameCudaEvent)
