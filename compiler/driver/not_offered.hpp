// One line for a use of something that hip and omp do not offer, in place of all that a compiler would say about it.
#pragma once

#include "toolchain.hpp"

namespace lockstep::detail::driver {

struct CompilerOutcome {
  int status;
  std::string messages;
  bool is_of_rocm;
};

CompilerOutcome try_compiler(const Words& command);

// Prints the messages, unless the first error comes from such a use. Throws CommandFailed if the compiler failed.
void pass_on(const Toolchain& toolchain, const CompilerOutcome& outcome);

inline void run_compiler(const Toolchain& toolchain, const Words& command) {
  pass_on(toolchain, try_compiler(command));
}

// Throws if -lNAME would bring one of NVIDIA's libraries.
void refuse_vendor_library(const Toolchain& toolchain, const std::string& name);

}  // namespace lockstep::detail::driver
