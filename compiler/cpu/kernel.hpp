// The whole pipeline for one kernel.
#pragma once

#include "prepare/passes.hpp"

namespace lockstep::detail::simd {

// `thread` takes the packed arguments, and `thread_limit` is from __launch_bounds__, or zero. Gives the kernel's
// CompiledKernel, and says what became of the kernel to `explanation`, unless that is null.
Constant* compile_kernel(Function& thread, unsigned thread_limit, Inliner& inliner, raw_ostream* explanation);

// Under --as, fibers may have to run what a vector otherwise would. Gives a copy of the thread whose lanes meet as a
// wavefront's do, or null if it never asks which lanes are active.
Function* in_lock_step(Function& thread, Inliner& inliner);

}  // namespace lockstep::detail::simd
