// A barrier lets a GPU's warps go at the same time, so each has read a block's result before any has come far. Many
// programs lean on that, and reuse the place with no second barrier. Here one warp runs to the next barrier alone.
#pragma once

#include "compiler/passes/llvm.hpp"

namespace lockstep::detail::simd {

// Adds a barrier after a read of shared memory, if all warps read the same places and the region may write them.
void cut_after_common_reads(Function& thread);

}  // namespace lockstep::detail::simd
