// The whole pipeline for one kernel.
#pragma once

#include "compiler/variants.hpp"
#include "prepare/passes.hpp"

namespace lockstep::detail::simd {

// `thread` takes the packed arguments, `flattened` is its copy with calls inlined, and `thread_limit` is from
// __launch_bounds__, or zero. Gives the kernel's CompiledKernel, and says what became of the kernel to `explanation`,
// unless that is null.
Constant* compile_kernel(Function& thread, Function& flattened, unsigned thread_limit, raw_ostream* explanation);

// False if the kernel is sure to run on fibers.
bool may_vectorise(Function& flattened, unsigned thread_limit);

// The CompiledKernel that leads to a PostponedKernel.
Constant* describe_postponed(GlobalVariable& postponed);

// Like compile_kernel, but only the variant for this block gets its function.
Constant* compile_for_block(Function& flattened, unsigned thread_limit, Extent block);

// Under --as, fibers may have to run what a vector otherwise would. Gives a copy of the thread whose lanes meet as a
// wavefront's do, or null if it never asks which lanes are active.
Function* in_lock_step(Function& thread, Inliner& inliner);

}  // namespace lockstep::detail::simd
