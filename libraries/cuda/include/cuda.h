// CUDA's driver API, for C and C++. Values, layouts and symbols are NVIDIA's, so a binary may be built with either
// header.
#pragma once

// Many programs include this header by habit, and then use the runtime API alone.
#include <cuda_runtime.h>
#include <stdint.h>

// Programs test for this to learn that the driver API is declared.
#define __cuda_cuda_h__

#define CUDA_VERSION CUDART_VERSION
#define CUDAAPI
#define CUDA_CB

#include "lockstep/cuda/types.h"

#include "lockstep/cuda/graph_types.h"
#include "lockstep/cuda/memory_types.h"
#include "lockstep/cuda/not_offered.h"

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <lockstep/cuda/per_thread_names.h>
#endif

// Not every _v2 has the plain name.
#define LOCKSTEP_WITHOUT_CUDA_ALIASES
#include <lockstep/cuda/declarations.h>

#ifndef LOCKSTEP_DEFINES_DRIVER
#include <lockstep/cuda/names.h>

#include "lockstep/cuda/newer_forms.h"
#endif
