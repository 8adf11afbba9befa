// The command line that the `lockstep` tool shares with every program that has cases of its own.
#pragma once

#include <string>
#include <vector>

namespace lockstep::cases {
struct Case;
}

namespace lockstep::detail::tool {

// What help, messages and result files say of the program that holds the cases.
struct Program {
  std::string name;
  std::string compiler;  // Of the cases' kernels.
  std::string flags;
  bool is_installed = false;  // Only the tool knows where the emulator and the toolkit lie.
};

// Prints every error, and returns the exit status.
int run_command_line(const Program& program, const std::vector<cases::Case>& cases, int argc, const char* const* argv);

}  // namespace lockstep::detail::tool
