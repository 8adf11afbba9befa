// What describes a batch of copies, for C and C++. The includer defines the runtime's other types.
#pragma once

#include "c_language.h"

typedef enum cudaMemcpyFlags LOCKSTEP_INT {
  cudaMemcpyFlagDefault,
  cudaMemcpyFlagPreferOverlapWithCompute
} cudaMemcpyFlags;
typedef enum cudaMemcpySrcAccessOrder LOCKSTEP_INT {
  cudaMemcpySrcAccessOrderInvalid,
  cudaMemcpySrcAccessOrderStream,
  cudaMemcpySrcAccessOrderDuringApiCall,
  cudaMemcpySrcAccessOrderAny,
  cudaMemcpySrcAccessOrderMax = 0x7fffffff
} cudaMemcpySrcAccessOrder;
typedef enum cudaMemcpy3DOperandType LOCKSTEP_INT {
  cudaMemcpyOperandTypePointer = 1,
  cudaMemcpyOperandTypeArray,
  cudaMemcpyOperandTypeMax = 0x7fffffff
} cudaMemcpy3DOperandType;

typedef struct cudaMemcpyAttributes {
  cudaMemcpySrcAccessOrder srcAccessOrder;
  cudaMemLocation srcLocHint, dstLocHint;
  unsigned flags;
} cudaMemcpyAttributes;

typedef struct cudaOffset3D {
  size_t x, y, z;
} cudaOffset3D;

typedef struct cudaMemcpy3DOperand {
  cudaMemcpy3DOperandType type;
  union {
    struct {
      void* ptr;
      size_t rowLength, layerHeight;  // Zero stands for the extent's.
      cudaMemLocation locHint;
    } ptr;
    struct {
      cudaArray_t array;
      cudaOffset3D offset;
    } array;
  } op;
} cudaMemcpy3DOperand;

typedef struct cudaMemcpy3DBatchOp {
  cudaMemcpy3DOperand src, dst;
  cudaExtent extent;
  cudaMemcpySrcAccessOrder srcAccessOrder;
  unsigned flags;
} cudaMemcpy3DBatchOp;
