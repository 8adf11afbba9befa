// Keeps the regions together in proportion to the thread.
//
// Each region has a copy of all that it can reach before a barrier. After `if (a) __syncthreads();`, two regions would
// hold what follows, and after n such statements, n + 1 would.
#pragma once

#include "compiler/passes/llvm.hpp"

namespace lockstep::detail::simd {

// Adds a barrier before each long tail that several regions would share, where all threads are sure to come together.
void cut_before_shared_tails(Function& thread);

}  // namespace lockstep::detail::simd
