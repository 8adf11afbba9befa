// Turns a file of PTX into the device's side of a module.
#pragma once

#include "sides.hpp"

namespace lockstep::detail::driver {

// `compilation.source` names the PTX, and `device` is the side as it would be for a .cu file. This writes
// `device.module` as the front end would, with the marks of compiler/marks.hpp, and every kernel, function and variable
// has its name in the PTX. A kernel `k` is the function `k.thread`, whose key is `k#0`. With
// `compilation.kernels.relocatable`, other modules may use what is .visible and define what is .extern.
//
// Wrong PTX gets messages with their lines on the standard error, and CommandFailed is thrown.
void compile_ptx(const Toolchain& toolchain, const Compilation& compilation, const Side& device);

}  // namespace lockstep::detail::driver
