// `env`, which prints the shell's commands that do what this install's module file does.
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <stdexcept>

#include <lockstep/backend/name.hpp>

#include "commands.hpp"
#include "compiler/other_toolkits.hpp"

namespace lockstep::detail::tool {
namespace {

namespace fs = std::filesystem;

std::string for_shell(const std::string& path) {
  std::string text = "'";
  for (const char letter : path) text += letter == '\'' ? "'\\''" : std::string(1, letter);
  return text + "'";
}

}  // namespace

int env_command(std::ostream& out) {
  const std::string prefix = fs::canonical("/proc/self/exe").parent_path().parent_path();
  if (prefix.find(':') != std::string::npos) {
    throw std::runtime_error("PATH cannot hold '" + prefix + "/bin'; move Lockstep to a path with no colon");
  }
  const std::string path = prefix + "/share/modulefiles/lockstep/" + backend_name();
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read the module file '" + path + "'; install Lockstep again");

  constexpr std::string_view placeholder = "$prefix";
  std::set<std::string> cleared;
  for (std::string line; std::getline(file, line);) {
    std::string command, name, value;
    std::istringstream(line) >> command >> name >> value;
    if (command != "setenv" && command != "prepend-path") continue;
    if (value.rfind(placeholder, 0) == 0) value.replace(0, placeholder.size(), prefix);
    const auto kept = without_other_toolkits(name.c_str(), prefix + "/lib/lockstep/toolkit");
    if (command == "prepend-path" && kept && cleared.insert(name).second)
      out << name << '=' << for_shell(*kept) << '\n';
    out << "export " << name << '=' << for_shell(value);
    // An empty entry in a list would mean the current folder.
    if (command == "prepend-path") out << "\"${" << name << ":+:$" << name << "}\"";
    out << '\n';
  }
  return exit_passed;
}

}  // namespace lockstep::detail::tool
