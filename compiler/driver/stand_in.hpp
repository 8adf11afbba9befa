// What build systems read from nvcc's messages, so that CMake takes lockstep-cc for it on hip and omp.
#pragma once

#include "toolchain.hpp"

namespace lockstep::detail::driver {

// For --version, on standard output.
void describe_nvcc_version(const Toolchain& toolchain);

// For -v, on standard error: where the headers are, and how another linker gets the runtime.
void describe_toolkit(const Toolchain& toolchain, const Words& arguments);

}  // namespace lockstep::detail::driver
