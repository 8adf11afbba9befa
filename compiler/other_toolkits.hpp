// One install's environment may be loaded while another is used, as when two backends are compared.
#pragma once

#include <cstdlib>
#include <optional>
#include <sstream>
#include <string>

namespace lockstep::detail {

// The variable's list of folders without those in another install's toolkit, if it has any.
inline std::optional<std::string> without_other_toolkits(const char* variable, const std::string& own_toolkit) {
  const char* value = std::getenv(variable);
  std::istringstream folders(value != nullptr ? value : "");
  std::string kept;
  bool has_any = false;
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (folder.find("/lib/lockstep/toolkit") != std::string::npos && folder.rfind(own_toolkit, 0) != 0) {
      has_any = true;
    } else {
      kept += ':' + folder;
    }
  }
  return has_any ? std::optional(kept.erase(0, 1)) : std::nullopt;
}

}  // namespace lockstep::detail
