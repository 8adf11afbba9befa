// Runs the front end for the two sides of a .cu file at once.
#pragma once

#include "compile.hpp"

namespace lockstep::detail::driver {

struct Side {
  std::string name;
  std::string module;  // Where its IR goes.
  Words command;       // clang with its flags, and no file.
};

// Writes both modules or, with -E, the host's text. The dependencies are those of both sides. A fault that both sides
// have is reported once.
void compile_sides(const Toolchain& toolchain, const Compilation& compilation, const Side& host, const Side& device);

}  // namespace lockstep::detail::driver
