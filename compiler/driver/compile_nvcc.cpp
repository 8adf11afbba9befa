// The cuda backend's pipeline: nvcc, given a C++ compiler's flags in its own spelling.
#include <algorithm>

#include "compile.hpp"
#include "flags_macro.hpp"

namespace lockstep::detail::driver {
namespace {

bool any_starts_with(const Words& words, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(words.begin(), words.end(), [&](const std::string& word) {
    return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) { return starts_with(word, prefix); });
  });
}

// nvcc splits a value at its commas.
std::string with_commas_escaped(const std::string& flag, const std::string& escape) {
  std::string escaped;
  for (const char c : flag) escaped += c == ',' ? escape + c : std::string(1, c);
  return escaped;
}

Words for_host_compiler(const std::string& flag) { return {"-Xcompiler", with_commas_escaped(flag, "\\")}; }

Words translate(const Words& flags) {
  Words translated;
  for (size_t i = 0; i < flags.size(); ++i) {
    const std::string& flag = flags[i];
    if ((flag == "-isystem" || flag == "-include" || flag == "-I" || flag == "-D") && i + 1 < flags.size()) {
      translated += {flag, with_commas_escaped(flags[++i], "\\")};
    } else if (starts_with(flag, "-I") || starts_with(flag, "-D") || starts_with(flag, "-U")) {
      translated += {with_commas_escaped(flag, "\\")};
    } else if (starts_with(flag, "-std=")) {
      translated += {"-std=c" + flag.substr(flag.find("++"))};
    } else if (flag == "-w") {
      translated += {flag};
    } else if (flag == "-Werror") {
      translated += {"-Werror", "all-warnings", "-Xcompiler", "-Werror"};
    } else if (flag != "-Wpedantic" && flag != "-pedantic") {  // Those refuse the line markers that nvcc writes.
      translated += for_host_compiler(flag);
    }
  }
  return translated;
}

}  // namespace

Words nvcc_command(const Toolchain& toolchain, const Words& user_flags) {
  Words command = Words{toolchain.device_compiler} + toolchain.device_flags + toolchain.header_flags;
  if (!any_starts_with(user_flags, {"-arch", "--gpu-architecture", "-gencode", "--generate-code"})) {
    command += toolchain.architecture_flags;
  }
  if (!any_starts_with(user_flags, {"-ccbin", "--compiler-bindir"})) command += {"-ccbin", toolchain.host_compiler};
  for (const std::string& flag : toolchain.host_flags) command += for_host_compiler(flag);
  return command;
}

void compile_with_nvcc(const Toolchain& toolchain, const Compilation& compilation) {
  Words flags = compilation.kernels.nvcc_flags + translate(compilation.flags) + compilation.dependency_flags;
  if (!any_starts_with(flags, {"-ccbin"})) flags += {"-ccbin", compilation.host_compiler};
  if (!compilation.kernels.contract) flags += {"--fmad=false"};
  if (compilation.kernels.relocatable) flags += {"-rdc=true"};
  if (compilation.kernels.per_thread_stream) flags += {"--default-stream=per-thread"};
  if (compilation.is_hip) flags += {"-include", "hip/hip_runtime.h"};
  if (compilation.kernels.debug) flags += {"-G"};
  const Words command = nvcc_command(toolchain, flags) + flags;
  run(command + flags_macro(command) +
      Words{"-x", "cu", compilation.preprocess_only ? "-E" : "-c", compilation.source, "-o", compilation.output});
}

}  // namespace lockstep::detail::driver
