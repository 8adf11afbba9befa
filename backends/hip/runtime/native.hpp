// HIP's host API, CUDA's names for its types and constants, and CUDA's functions. C reads it too.
#pragma once

#ifdef HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#error "Include <cuda_runtime.h> before any HIP header: it replaces HIP's vector types with CUDA's."
#endif
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__
#endif

// Only ROCm's clang takes the specifiers as HIP defines them.
#ifndef __HIP__
#include "without_specifiers.h"
#endif

#include <lockstep/hip/hide_types.hpp>

#include <hip/hip_runtime_api.h>

#include <lockstep/hip/reveal_types.hpp>

#ifdef __HIP__
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
#define CUDART_CB
#define CUDARTAPI
// ROCm 5 defines this away. The clang that it comes with knows it as a keyword.
#if __has_feature(cuda_noinline_keyword)
#undef __noinline__
#endif
#else
#include "without_specifiers.h"  // NOLINT(readability-duplicate-include)

#include "../../common/api/specifiers.h"
#endif

#ifdef __cplusplus
#include "../../common/device/dim3.hpp"
#include "../../common/device/vector_types.hpp"
#else
#include "../../common/api/c_types.h"
#endif

#include <lockstep/hip/names.hpp>

// CCCL names this kind of handle, which no pool offers.
#define cudaMemHandleTypeFabric ((cudaMemAllocationHandleType)8)

// HIP's null stream is the legacy default stream.
#define cudaStreamLegacy ((cudaStream_t)0)

#include "../../common/api/types.h"

#include "../../common/api/image_types.h"

#include "../../common/api/functions.h"

#define CUDA_VERSION CUDART_VERSION
// Programs test for this to learn that the runtime is declared.
#define __CUDA_RUNTIME_H__
