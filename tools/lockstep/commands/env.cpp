// `env`, which prints the shell's commands that make a build find this install as its CUDA Toolkit.
#include <filesystem>
#include <stdexcept>

#include "commands.hpp"

namespace lockstep::detail::tool {
namespace {

namespace fs = std::filesystem;

std::string for_shell(const fs::path& path) {
  std::string text = "'";
  for (const char letter : path.string()) text += letter == '\'' ? "'\\''" : std::string(1, letter);
  return text + "'";
}

// An empty entry in such a list would mean the current folder.
void prepend(std::ostream& out, const std::string& name, const fs::path& folder) {
  out << "export " << name << '=' << for_shell(folder) << "\"${" << name << ":+:$" << name << "}\"\n";
}

}  // namespace

int env_command(std::ostream& out) {
  const fs::path programs = fs::canonical("/proc/self/exe").parent_path();
  if (programs.string().find(':') != std::string::npos) {
    throw std::runtime_error("PATH cannot hold '" + programs.string() + "'; move Lockstep to a path with no colon");
  }
  prepend(out, "PATH", programs);
  // On cuda the toolkit is NVIDIA's own.
  const fs::path toolkit = programs.parent_path() / "lib/lockstep/toolkit";
  if (!fs::exists(toolkit)) return exit_passed;

  prepend(out, "PATH", toolkit / "bin");
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"}) {
    out << "export " << name << '=' << for_shell(toolkit) << '\n';
  }
  out << "export CUDACXX=" << for_shell(toolkit / "bin/nvcc") << '\n';
  for (const char* name : {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) prepend(out, name, toolkit / "include");
  prepend(out, "LIBRARY_PATH", toolkit / "lib");
  return exit_passed;
}

}  // namespace lockstep::detail::tool
