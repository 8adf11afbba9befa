// lockstep-cc compiles this for the device, and then reads a module of PTX into the result. No program includes it.
#pragma once

#include <cuda_runtime.h>

#include "../../ptx/system_calls.hpp"
#ifndef __LOCKSTEP_NO_IMAGES__
#include "../../ptx/images.hpp"
#endif

// The front end emits the reader's library only in a file that has PTX.
__device__ inline void lockstep_ask_for_ptx() { asm(";"); }
