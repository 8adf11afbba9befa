#include "host_compiler.hpp"

#include <algorithm>
#include <sstream>

namespace lockstep::detail::driver {
namespace {

// The folders of the C and C++ libraries and of a compiler's own headers, for which clang has its own choice.
bool is_standard_folder(const std::string& folder) {
  const Words parts = {"/lib/gcc/", "/lib64/gcc/", "/lib/clang/", "/include/c++", "/c++/", "/sysroot/"};
  const std::filesystem::path path(folder);
  return std::any_of(parts.begin(), parts.end(),
                     [&](const auto& part) { return folder.find(part) != std::string::npos; }) ||
         folder == "/usr/include" || folder == "/usr/local/include" ||
         (path.parent_path() == "/usr/include" && ends_with(folder, "-linux-gnu"));
}

bool accepts(const std::string& compiler, const std::string& flag) {
  const TemporaryFolder folder;
  return run_into({compiler, flag, "-###", "-c", "-x", "c++", "/dev/null"}, folder.file("log")) &&
         read_file(folder.file("log")).find("error: ") == std::string::npos;
}

}  // namespace

bool is_clang(const std::string& compiler) {
  const TemporaryFolder folder;
  const std::string macros = folder.file("macros");
  return run_into({compiler, "-x", "c++", "-dM", "-E", "/dev/null"}, macros) &&
         read_file(macros).find("__clang__") != std::string::npos;
}

Words flags_for_kernels(const std::string& compiler, const Compilation& compilation) {
  const Words relaxing = {"-ffast-math",        "-ffinite-math-only", "-funsafe-math-optimizations",
                          "-fassociative-math", "-freciprocal-math",  "-fno-signed-zeros"};
  const Words common = {"-fPIC", "-fPIE", "-fopenmp", "-fno-strict-aliasing"};
  Words kept;
  for (const std::string& flag : compilation.flags) {
    const bool is_foreign = compiler != compilation.host_compiler && starts_with(flag, "-f") &&
                            !contains(common, flag) && !accepts(compiler, flag) &&
                            accepts(compilation.host_compiler, flag);
    if (!is_foreign && !contains(relaxing, flag) && !starts_with(flag, "-save-temps"))
      kept.push_back(flag == "-Ofast" ? "-O3" : flag);
  }
  return kept;
}

Words wrapper_header_flags(const std::string& compiler) {
  const std::string name = std::filesystem::path(compiler).filename();
  if (name == "c++" || name.find("g++") != std::string::npos) return {};

  const TemporaryFolder folder;
  const std::string log = folder.file("log");
  if (!run_into({"env", "LC_ALL=C", compiler, "-E", "-v", "-x", "c++", "/dev/null"}, log)) {
    throw std::runtime_error("the host compiler '" + compiler + "' does not work: " + read_file(log));
  }
  Words flags;
  std::istringstream lines(read_file(log));
  bool is_listing = false;
  for (std::string line; std::getline(lines, line) && line != "End of search list.";) {
    if (is_listing && starts_with(line, " ") && !is_standard_folder(line.substr(1)))
      flags += {"-isystem", line.substr(1)};
    is_listing |= starts_with(line, "#include <...>");
  }
  return flags;
}

}  // namespace lockstep::detail::driver
