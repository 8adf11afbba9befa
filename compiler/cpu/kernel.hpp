// The whole pipeline for one kernel.
#pragma once

#include "prepare/passes.hpp"

namespace lockstep::detail::simd {

// `thread` takes the packed arguments and calls `body`; `is_single` if its blocks have one thread. Gives the kernel's
// CompiledKernel, and says what became of the kernel to `explanation`, unless that is null.
Constant* compile_kernel(Function& thread, const Function& body, bool is_single, Inliner& inliner,
                         raw_ostream* explanation);

}  // namespace lockstep::detail::simd
