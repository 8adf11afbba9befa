// Lets a library be unloaded while launches of its kernels are queued. The end of the process waits for none.
#pragma once

#include "grid.hpp"

namespace lockstep::detail::runtime {

// For each kernel that is registered, and before each launch.
void note_new_kernel();
void watch_for_exit();

// Waits for the launches of a kernel whose code is about to go, unless the process is ending. Tells whether none is
// left.
bool finish_launches_of(const Kernel& kernel);

}  // namespace lockstep::detail::runtime
