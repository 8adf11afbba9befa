#include "toolchain.hpp"

#include <sstream>

namespace lockstep::detail::driver {
namespace {

std::map<std::string, Words> read_settings(const std::filesystem::path& file, const std::string& prefix) {
  constexpr std::string_view placeholder = "@PREFIX@";
  std::map<std::string, Words> settings;
  std::istringstream lines(read_file(file));
  for (std::string line; std::getline(lines, line);) {
    const size_t equals = line.find('=');
    if (starts_with(line, "#") || equals == std::string::npos) continue;
    std::string value = line.substr(equals + 1);
    if (starts_with(value, placeholder)) value.replace(0, placeholder.size(), prefix);
    settings[line.substr(0, equals)].push_back(value);
  }
  return settings;
}

}  // namespace

Toolchain load_toolchain() {
  const std::filesystem::path prefix = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  const std::filesystem::path file = prefix / "lib/lockstep/toolchain.conf";
  std::map<std::string, Words> settings = read_settings(file, prefix);
  auto single = [&](const std::string& key) {
    if (settings[key].size() != 1) throw std::runtime_error("'" + file.string() + "' needs one line '" + key + "=...'");
    return settings[key].front();
  };

  Toolchain toolchain;
  toolchain.backend = single("backend");
  toolchain.version = single("version");
  const std::string style = single("style");
  toolchain.style = style == "nvcc" ? Style::nvcc : style == "clang-hip" ? Style::clang_hip : Style::host;
  toolchain.host_compiler = single("host_compiler");
  toolchain.device_compiler = single("device_compiler");
  toolchain.host_flags = settings["host_flag"];
  toolchain.device_flags = settings["device_flag"];
  toolchain.architecture_flags = settings["architecture_flag"];
  toolchain.link_flags = settings["link_flag"];
  for (const std::string& name : settings["library_name"]) {
    toolchain.library_flags[name] = toolchain.library_flags[name + "_static"] = settings["library_flag_" + name];
  }
  toolchain.library_prefixes = settings["library_prefix"];
  toolchain.record_flag = single("record_flag");
  toolchain.record_library = single("record_library");
  toolchain.toolkit = file.parent_path() / "toolkit";
  toolchain.plugin_folder = file.parent_path();
  toolchain.backends_folder = std::filesystem::path(settings["header_folder"].at(0)).parent_path().parent_path();
  if (toolchain.style == Style::host) toolchain.default_engine = single("default_engine");
  if (!settings["own_compiler"].empty()) toolchain.own_compiler = single("own_compiler");
  if (toolchain.style == Style::clang_hip && !toolchain.own_compiler.empty()) {
    toolchain.own_flags = settings["own_flag"];
    toolchain.amd_linker = single("amd_linker");
    toolchain.code_object_version = single("code_object_version");
    toolchain.rocm_bitcode_folder = single("rocm_bitcode_folder");
    toolchain.hip_frontend_folder = toolchain.backends_folder / "hip/frontend";
  }
  if (!settings["cccl_folder"].empty()) toolchain.cccl_folder = single("cccl_folder");
  if (!settings["clang_openmp"].empty()) toolchain.clang_openmp = single("clang_openmp");
  if (!settings["clang_openmp_headers"].empty()) toolchain.clang_openmp_headers = single("clang_openmp_headers");
  for (const std::string& folder : settings["header_folder"]) toolchain.header_flags += {"-I" + folder};
  for (const std::string& folder : settings["system_header_folder"]) {
    // Naming a folder that the compiler searches anyway would break #include_next in the standard library.
    if (folder != "/usr/include") toolchain.header_flags += {"-isystem", folder};
  }
  for (const std::string& definition : settings["definition"]) toolchain.header_flags += {"-D" + definition};
  return toolchain;
}

}  // namespace lockstep::detail::driver
