// CUDA's specifiers. In a .cu file they pass through the preprocessor, and the dialect pass acts on them.
#pragma once

#include "../device/toolkit_macros.h"

#ifdef __CUDACC__
#define __host__ __host__
#define __device__ __device__
#define __global__ __global__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#define __launch_bounds__(...) __attribute__((annotate("__launch_bounds__", __VA_ARGS__)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#define __grid_constant__
#define __maxnreg__(registers)
#define __inline_hint__
#ifndef __clang__
#define __builtin_assume(condition) ((void)sizeof(!(condition)))
#endif
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define CUDART_CB
#define CUDARTAPI
