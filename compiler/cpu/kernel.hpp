// The whole pipeline for one kernel.
#pragma once

#include "prepare/passes.hpp"

namespace lockstep::detail::simd {

// `thread` takes the packed arguments; `is_single` if its blocks have one thread. Gives the kernel's CompiledKernel,
// and says what became of the kernel to `explanation`, unless that is null.
Constant* compile_kernel(Function& thread, bool is_single, Inliner& inliner, raw_ostream* explanation);

// Under --as, fibers may have to run what a vector otherwise would. Gives a copy of the thread whose lanes meet as a
// wavefront's do, or null if it never asks which lanes are active.
Function* in_lock_step(Function& thread, Inliner& inliner);

}  // namespace lockstep::detail::simd
