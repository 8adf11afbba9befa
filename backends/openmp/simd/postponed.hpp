// Has the compiler vectorise a postponed kernel when a launch first needs that.
#pragma once

#include "../include/driver_types.h"
#include "compiler/entry_points.hpp"

namespace lockstep::detail::simd {

// The kernel's vector code for such blocks. This may take seconds, and takes the loader's lock.
const CompiledKernel* code_for_block(const Kernel& kernel, dim3 block);

// None of the kernel's launches may be left.
void unload_code(const Kernel& kernel);

}  // namespace lockstep::detail::simd
