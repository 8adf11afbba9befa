// For C alone: the names of this folder's types without their keyword, and the vector types, laid out as in C++.
#pragma once

// Naming an enumeration before its definition is an extension.
#pragma GCC system_header

typedef enum cudaChannelFormatKind cudaChannelFormatKind;
typedef enum cudaDeviceAttr cudaDeviceAttr;
typedef enum cudaDeviceNumaConfig cudaDeviceNumaConfig;
typedef enum cudaError cudaError;
typedef enum cudaLimit cudaLimit;
typedef enum cudaMemLocationType cudaMemLocationType;
typedef enum cudaMemoryType cudaMemoryType;
typedef enum cudaResourceType cudaResourceType;
typedef enum cudaResourceViewFormat cudaResourceViewFormat;
typedef enum cudaSharedCarveout cudaSharedCarveout;
typedef enum cudaSurfaceBoundaryMode cudaSurfaceBoundaryMode;
typedef enum cudaTextureAddressMode cudaTextureAddressMode;
typedef enum cudaTextureFilterMode cudaTextureFilterMode;
typedef enum cudaTextureReadMode cudaTextureReadMode;
typedef struct cudaChannelFormatDesc cudaChannelFormatDesc;
typedef struct cudaDeviceProp cudaDeviceProp;
typedef struct cudaMemAccessDesc cudaMemAccessDesc;
typedef struct cudaMemLocation cudaMemLocation;
typedef struct cudaMemPoolProps cudaMemPoolProps;
typedef struct cudaMemPoolPtrExportData cudaMemPoolPtrExportData;
typedef struct cudaPointerAttributes cudaPointerAttributes;
typedef struct cudaResourceDesc cudaResourceDesc;
typedef struct cudaResourceViewDesc cudaResourceViewDesc;
typedef struct cudaTextureDesc cudaTextureDesc;

typedef struct dim3 {
  unsigned x, y, z;
} dim3;

#define LOCKSTEP_VECTOR(name, alignment, members, parameters, ...) \
  typedef struct __attribute__((aligned(alignment))) name {        \
    members;                                                       \
  } name;                                                          \
  static __inline__ name make_##name parameters { return (name){__VA_ARGS__}; }

#define LOCKSTEP_VECTORS(name, T)                                              \
  LOCKSTEP_VECTOR(name##1, sizeof(T), T x, (T x), x)                           \
  LOCKSTEP_VECTOR(name##2, 2 * sizeof(T), T x; T y, (T x, T y), x, y)          \
  LOCKSTEP_VECTOR(name##3, sizeof(T), T x; T y; T z, (T x, T y, T z), x, y, z) \
  LOCKSTEP_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T x; T y; T z; T w, (T x, T y, T z, T w), x, y, z, w)

#define LOCKSTEP_WIDE_VECTORS LOCKSTEP_VECTORS

#include "../device/vector_types.def"

#undef LOCKSTEP_WIDE_VECTORS
#undef LOCKSTEP_VECTORS
#undef LOCKSTEP_VECTOR
