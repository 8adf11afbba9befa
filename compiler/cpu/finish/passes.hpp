// What happens to a group's function once it has been built.
#pragma once

#include <llvm/IR/PassManager.h>

#include "compiler/passes/llvm.hpp"

namespace lockstep::detail::simd {

// Keeps clang's own passes away from the function. take_back ends that, and tells whether it had been set aside.
void set_aside(Function& function);
bool take_back(Function& function);

// A short pipeline in place of clang's, most of which would find nothing to do in vector code, slowly.
void optimise(Function& function, FunctionAnalysisManager& analyses);

// Where the processor has no mask registers, keeps each mask as the 32-bit lanes that comparisons give and blends take.
// The code generator would pack them into bytes, and unpack them for each use. No optimisation may follow.
void widen_masks(Function& function);

// Keeps the code generator from an instruction pattern that it gets wrong. It is for every function, the host's too.
void avoid_partial_loads(Function& function);

}  // namespace lockstep::detail::simd
