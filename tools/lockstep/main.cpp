// The `lockstep` tool: the harness's commands, on Lockstep's own cases.
#include <lockstep/detail/command_line.hpp>

#include "build_info.hpp"
#include "cases/case.hpp"

int main(int argc, char** argv) {
  namespace tool = lockstep::detail::tool;
  return tool::run_command_line({"lockstep", tool::kernel_compiler, tool::kernel_flags, true}, tool::all_cases(), argc,
                                argv);
}
