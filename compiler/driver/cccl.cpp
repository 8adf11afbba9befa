#include "cccl.hpp"

#include <algorithm>
#include <iostream>

#include "cursor.hpp"

namespace lockstep::detail::driver {
namespace {

bool holds_cccl(const std::filesystem::path& folder) {
  std::error_code error;
  return exists(folder / "thrust/version.h", error) && exists(folder / "cuda/atomic", error);
}

bool first_error_is_in_cccl(const CompilerOutcome& outcome) {
  const size_t error = outcome.messages.find("error: ");
  if (outcome.status == 0 || error == std::string::npos) return false;
  const size_t line = outcome.messages.rfind('\n', error) + 1;
  for (const char* folder : {"/cub/", "/thrust/", "/cuda/__", "/cuda/std/", "/cccl/cuda/"}) {
    if (outcome.messages.find(folder, line) < error) return true;
  }
  return false;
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
  if (first_error_is_in_cccl(outcome) && std::stoi(cuda_arch(kernels)) >= 900) throw TargetTooNew();
}

bool needs_newer_standard(const Words& flags, const CompilerOutcome& outcome) {
  const auto last =
      std::find_if(flags.rbegin(), flags.rend(), [](const std::string& flag) { return starts_with(flag, "-std="); });
  if (last == flags.rend() || !first_error_is_in_cccl(outcome)) return false;
  return contains(split("++98 ++03 ++0x ++11 ++1y ++14", " "), last->substr(last->size() - 4));
}

void note_newer_standard(const Compilation& compilation) {
  if (!contains(compilation.flags, "-w"))
    std::cerr << compilation.source << ": note: compiled as C++17, which CCCL needs\n";
}

void compile_as_cccl_needs(const Toolchain& toolchain, const Compilation& compilation,
                           const std::function<void(const Toolchain&, const Compilation&)>& compile) {
  try {
    compile(toolchain, compilation);
  } catch (const StandardTooOld&) {
    Compilation newer = compilation;
    newer.flags += {standard_for_cccl};
    compile_as_cccl_needs(toolchain, newer, compile);
    note_newer_standard(compilation);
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
