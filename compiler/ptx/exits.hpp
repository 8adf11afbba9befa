// `exit` in a module's .func, which ends the thread from within a call.
#pragma once

#include "globals.hpp"

namespace lockstep::detail::ptx {

// Ends the block with what stands for it.
void note_exit(IRBuilder<>& ir);

// Inlines the functions that may exit into the kernels, where to exit is to return.
void lower_exits(Module& device, const Globals& globals, Faults& faults);

}  // namespace lockstep::detail::ptx
