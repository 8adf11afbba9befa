// A barrier lets a GPU's warps go at the same time, so all read shared memory before any has come far. Many programs
// lean on that, and overwrite it with no second barrier. Here one warp would run to the next barrier alone.
#pragma once

#include "compiler/passes/llvm.hpp"

namespace lockstep::detail::simd {

// Adds a barrier after a read that all warps share, or that is of a neighbour's element, if its region may write there.
void cut_at_hidden_races(Function& thread);

}  // namespace lockstep::detail::simd
