// The ways in which the driver is called.
#pragma once

#include "toolchain.hpp"

namespace lockstep::detail::driver {

// By a user, with nvcc's command line.
void build(const Toolchain& toolchain, const Words& arguments);

// By CMake, as a launcher, with a whole C++ compiler command for one file.
void wrap(const Toolchain& toolchain, const Words& command);

// By a running program, with what follows --answer.
void answer(const Toolchain& toolchain, const Words& arguments);

// What `build` does where nvcc is the compiler.
void build_with_nvcc(const Toolchain& toolchain, const Words& arguments);

}  // namespace lockstep::detail::driver
