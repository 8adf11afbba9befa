// Both sides read the whole file, but each warning is for one of them to give.
#pragma once

#include "clang.hpp"

namespace lockstep::detail::frontend {

// The device's side keeps the warnings about what is only for the device, and the host's side keeps the others. So a
// flag for the host's compiler says nothing of a kernel, as under nvcc. Neither warns about the headers in
// `own_folders`, which are Lockstep's.
void keep_own_warnings(CompilerInstance& compiler, bool is_device, std::vector<std::string> own_folders);

}  // namespace lockstep::detail::frontend
