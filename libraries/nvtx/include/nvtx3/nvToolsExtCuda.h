// NVTX's names for those of the driver's objects that are also the runtime's.
#pragma once

#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>

#define NVTX_RESOURCE_CLASS_CUDA 4

typedef enum nvtxResourceCUDAType_t {
  NVTX_RESOURCE_TYPE_CUDA_DEVICE = NVTX_RESOURCE_MAKE_TYPE(CUDA, 1),
  NVTX_RESOURCE_TYPE_CUDA_CONTEXT,
  NVTX_RESOURCE_TYPE_CUDA_STREAM,
  NVTX_RESOURCE_TYPE_CUDA_EVENT
} nvtxResourceCUDAType_t;

LOCKSTEP_NVTX_NAMES(nvtxNameCuDevice, int)
LOCKSTEP_NVTX_NAMES(nvtxNameCuStream, cudaStream_t)
LOCKSTEP_NVTX_NAMES(nvtxNameCuEvent, cudaEvent_t)

#define nvtxNameCuDevice LOCKSTEP_NVTX_TEXT(nvtxNameCuDevice)
#define nvtxNameCuStream LOCKSTEP_NVTX_TEXT(nvtxNameCuStream)
#define nvtxNameCuEvent LOCKSTEP_NVTX_TEXT(nvtxNameCuEvent)
