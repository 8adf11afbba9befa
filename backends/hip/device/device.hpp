// What CUDA gives device code, on an AMD GPU: HIP's own functions where they agree with CUDA's, and replacements.
#pragma once

#include "../runtime/native.hpp"

// HIP's device header declares printf, assert, the barriers and the fences.
#include <lockstep/hip/hide_builtins.hpp>
#include <lockstep/hip/hide_types.hpp>

#include <hip/hip_runtime.h>

#include <lockstep/hip/reveal_builtins.hpp>
#include <lockstep/hip/reveal_types.hpp>

#include "atomics.hpp"
#include "builtins.hpp"
#include "intrinsics.hpp"
#include "launch_bounds.hpp"
#include "wavefront.hpp"

#include "../../common/device/images.hpp"
#include "../../common/device/ordered_atomics.hpp"
#include "../../common/warp.hpp"

// These come last, so that HIP's headers do not take this for NVIDIA's compiler.
#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#ifndef __LOCKSTEP_CUDA_ARCH__
#define __LOCKSTEP_CUDA_ARCH__ 800
#endif
#if defined(__HIP_DEVICE_COMPILE__) && !defined(__CUDA_ARCH__)
#define __CUDA_ARCH__ __LOCKSTEP_CUDA_ARCH__
#endif
#include "../../common/device/nvcc_macros.hpp"
