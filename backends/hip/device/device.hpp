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
#include "wavefront.hpp"

#include "../../common/device/ordered_atomics.hpp"
#include "../../common/device/sampler.hpp"
#include "../../common/warp.hpp"

// CUDA's second argument counts blocks on a multiprocessor, and AMD's wavefronts on a SIMD unit.
// A third argument is about clusters.
#undef __launch_bounds__
#define __launch_bounds__(...) LOCKSTEP_LAUNCH_BOUNDS(__VA_ARGS__, 0, 0)
#define LOCKSTEP_LAUNCH_BOUNDS(threads, blocks, ...)        \
  __attribute__((amdgpu_flat_work_group_size(1, (threads)), \
                 amdgpu_waves_per_eu(::lockstep::detail::wavefront::on_each_simd_unit((threads), (blocks)))))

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
