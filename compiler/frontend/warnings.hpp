// Both sides read the whole file, but each warning is for one of them to give.
#pragma once

#include "own_headers.hpp"

namespace lockstep::detail::frontend {

// The device's side keeps the warnings about what is only for the device, and the host's side keeps the others. So a
// flag for the host's compiler says nothing of a kernel, as under nvcc. Neither warns about Lockstep's headers.
void keep_own_warnings(CompilerInstance& compiler, bool is_device, OwnHeaders own_headers);

}  // namespace lockstep::detail::frontend
