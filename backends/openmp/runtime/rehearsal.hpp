// The CPU device as a stand-in for one GPU: --as, and LOCKSTEP_AS in the environment.
#pragma once

#include "../include/driver_types.h"
#include "compiler/gpus.hpp"
#include "grid.hpp"

namespace lockstep::detail::runtime {

// Null if there is none. The first call settles the choice, and ends the process if LOCKSTEP_AS names no GPU.
const Gpu* rehearsed_gpu();

// The device's limit on a block's shared memory, until cudaFuncSetAttribute raises it.
size_t shared_limit();

// Replaces the CPU's properties with the GPU's.
void describe_as(const Gpu& gpu, cudaDeviceProp& device);

// How many blocks of a launch that would be accepted fit on a multiprocessor. Registers are not counted.
unsigned resident_blocks(const Gpu& gpu, unsigned threads, size_t shared_bytes);

struct LaunchRequest {
  const Kernel& kernel;
  dim3 grid, block;
  size_t dynamic_shared, max_dynamic_shared;
  bool cooperative;
};

// Each of these says on standard error what the GPU would refuse, and throws its error.
void require_launch(const Gpu& gpu, const LaunchRequest& launch);
void require_shared_attribute(const Gpu& gpu, const Kernel& kernel, int dynamic_shared);

}  // namespace lockstep::detail::runtime
