// One line for a use of something that hip and omp do not offer, in place of all that a compiler would say about it.
#pragma once

#include "toolchain.hpp"

namespace lockstep::detail::driver {

// Runs a compiler, and passes on its messages unless the first error comes from such a use.
void run_compiler(const Toolchain& toolchain, const Words& command);

// Throws if -lNAME would bring one of NVIDIA's libraries.
void refuse_vendor_library(const Toolchain& toolchain, const std::string& name);

}  // namespace lockstep::detail::driver
