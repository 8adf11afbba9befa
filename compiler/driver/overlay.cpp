#include "overlay.hpp"

namespace lockstep::detail::driver {
namespace {

std::string yaml_quoted(const std::string& text) {
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + "'";
}

}  // namespace

Words overlay_flags(const std::map<std::string, std::string>& files, const TemporaryFolder& folder) {
  if (files.empty()) return {};
  std::string entries;
  for (const auto& [name, file] : files) {
    entries += "{'type': 'file', 'name': " + yaml_quoted(std::filesystem::absolute(name).lexically_normal()) +
               ", 'external-contents': " + yaml_quoted(file) + "},\n";
  }
  const std::string overlay = folder.file("overlay.yaml");
  write_file(overlay, "{'version': 0, 'use-external-names': false, 'roots': [\n" + entries + "]}\n");
  return {"-ivfsoverlay", overlay};
}

}  // namespace lockstep::detail::driver
