#include "cccl.hpp"

#include <iostream>

namespace lockstep::detail::driver {
namespace {

bool holds_cccl(const std::filesystem::path& folder) {
  std::error_code error;
  return exists(folder / "thrust/version.h", error) && exists(folder / "cuda/atomic", error);
}

}  // namespace

bool has_cccl(const Toolchain& toolchain) {
  return !toolchain.cccl_folder.empty() && holds_cccl(toolchain.cccl_folder);
}

bool has_cccl_3(const Toolchain& toolchain) {
  std::error_code error;
  return has_cccl(toolchain) &&
         std::filesystem::exists(toolchain.cccl_folder + "/cuda/std/__cccl/cuda_toolkit.h", error);
}

// Order alone would not do: a compiler searches /usr/include last, wherever a command line names it.
Words cccl_flags(const Toolchain& toolchain, const Words& user_flags) {
  if (toolchain.cccl_folder.empty()) return {};
  for (size_t i = 0; i < user_flags.size(); ++i) {
    for (const std::string_view flag : {"-I", "-isystem"}) {
      if (!starts_with(user_flags[i], flag)) continue;
      const bool is_joined = user_flags[i] != flag || i + 1 == user_flags.size();
      if (holds_cccl(is_joined ? user_flags[i].substr(flag.size()) : user_flags[i + 1])) return {};
    }
  }
  return {"-isystem", toolchain.cccl_folder};
}

void require_target_for_cccl(const KernelOptions& kernels, const CompilerOutcome& outcome) {
  const size_t error = outcome.messages.find("error: ");
  if (outcome.status == 0 || error == std::string::npos || std::stoi(cuda_arch(kernels)) < 900) return;
  const size_t line = outcome.messages.rfind('\n', error) + 1;
  for (const char* folder : {"/cub/", "/thrust/", "/cuda/__", "/cuda/std/", "/cccl/cuda/"}) {
    if (outcome.messages.find(folder, line) < error) throw TargetTooNew();
  }
}

void compile_for_target_that_cccl_takes(const Toolchain& toolchain, const Compilation& compilation,
                                        const std::function<void(const Toolchain&, const Compilation&)>& compile) {
  try {
    compile(toolchain, compilation);
  } catch (const TargetTooNew&) {
    Compilation older = compilation;
    older.kernels.capabilities = {80};
    compile(toolchain, older);
    if (contains(compilation.flags, "-w")) return;
    std::cerr << compilation.source << ": note: compiled with __CUDA_ARCH__ 800, since for "
              << cuda_arch(compilation.kernels) << " CCCL uses what the " << toolchain.backend
              << " backend does not offer\n";
  }
}

}  // namespace lockstep::detail::driver
