#include "sides.hpp"

#include <algorithm>
#include <future>
#include <utility>

#include "cccl.hpp"
#include "cursor.hpp"
#include "host_compiler.hpp"

namespace lockstep::detail::driver {
namespace {

// What g++ and nvcc take, often with a warning, and clang by default does not.
Words lenient_flags() {
  return split(
      "-Qunused-arguments -Wno-unknown-warning-option -Wno-vla-cxx-extension -Wno-c++11-narrowing -Wno-register "
      "-Wno-psabi -Wno-reserved-user-defined-literal -Wno-enum-constexpr-conversion "
      "-Wno-missing-template-arg-list-after-template-kw -Wno-c99-designator -Wno-reorder-init-list "
      "-Wno-delayed-template-parsing-in-cxx20 -Wno-invalid-constexpr -Wno-undefined-internal "
      "-Wno-misleading-indentation -Wno-inconsistent-missing-override -Wno-implicit-const-int-float-conversion "
      "-Wno-missing-braces -Wno-c++98-compat-extra-semi",
      " ");
}

// The passes give these their meaning, so clang must neither exploit nor report them.
Words device_semantics() {
  return split(
      "-fno-finite-loops -fno-strict-return -fno-strict-float-cast-overflow -fno-wrapv -U_FORTIFY_SOURCE "
      "-fno-builtin-fmin -fno-builtin-fminf -fno-builtin-fmax -fno-builtin-fmaxf "
      "-fno-sanitize=shift,integer-divide-by-zero,float-cast-overflow,signed-integer-overflow",
      " ");
}

// Such a flag is for the host's compiler. -Wl, and its kin pass something else on.
bool asks_for_warnings(const std::string& flag) {
  return starts_with(flag, "-pedantic") ||
         (starts_with(flag, "-W") && !starts_with(flag, "-Wno-") && flag.find(',') == std::string::npos);
}

}  // namespace

Words flags_for_sides(const Toolchain& toolchain, const Words& given) {
  if (contains(given, "-fopenmp") && toolchain.clang_openmp.empty()) {
    throw std::runtime_error(
        "-fopenmp needs LLVM's OpenMP library here. Install libomp-19-dev, and build Lockstep again");
  }
  // g++'s run-time libraries lack these two, and its linker reads no IR.
  return cccl_flags(toolchain, given) + lenient_flags() + Words{"-fno-sanitize=vptr,function", "-fno-lto"};
}

Words header_flags_for_sides(const Toolchain& toolchain, const Compilation& compilation,
                             const std::string& first_header) {
  const KernelOptions& kernels = compilation.kernels;
  Words flags = toolchain.header_flags + wrapper_header_flags(compilation.host_compiler) +
                Words{"-D__CUDACC__", "-include", first_header, "-D__CUDA_ARCH_LIST__=" + cuda_arch(kernels)};
  if (kernels.relocatable) flags += {"-D__CUDACC_RDC__"};
  if (kernels.debug) flags += {"-D__CUDACC_DEBUG__"};
  return flags;
}

Side host_side(const Compilation& compilation, const Words& clang, const Words& flags, const TemporaryFolder& folder) {
  const Words wrapping = host_overflow_wraps(compilation) ? Words{"-fwrapv"} : Words{};
  return {"host", folder.file("host.bc"), clang + Words{"-ffp-contract=off"} + wrapping + flags};
}

Side device_side(const Compilation& compilation, const Words& clang, const Words& flags,
                 const TemporaryFolder& folder) {
  return {"device", folder.file("device.bc"),
          clang + contraction_flags(compilation.kernels) + flags + device_semantics() +
              Words{"-D__CUDA_ARCH__=" + cuda_arch(compilation.kernels)}};
}

Words without_forced_headers(const Words& flags) {
  Words kept;
  for (size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] == "-include" || flags[i] == "-imacros") {
      ++i;
    } else {
      kept.push_back(flags[i]);
    }
  }
  return kept;
}

Words pass_plugin_flags(const std::string& plugin, const Words& options) {
  Words flags{"-fplugin=" + plugin, "-fpass-plugin=" + plugin};
  for (const std::string& option : options) flags += {"-mllvm", option};
  return flags;
}

// The front end may fail, and ask to read the file again with repairs. See frontend/leniency.hpp.
CompilerOutcome compile_side(const Toolchain& toolchain, const Compilation& compilation, const Side& side,
                             const Words& dependency_flags, const std::string& text) {
  const Words command = side.command + dependency_flags + Words{"-x", "c++", compilation.source};
  if (compilation.preprocess_only) return try_compiler(command + Words{"-E", "-o", text});

  const std::string repairs = side.module + ".repairs";
  Words plugin{"-fplugin=" + (toolchain.plugin_folder / "frontend.so").string()};
  Words arguments{side.name, repairs};
  if (compilation.kernels.defaults_to_device) arguments += {"default-device"};
  if (compilation.kernels.relocatable) arguments += {"relocatable"};
  if (side.is_paired) arguments += {"paired"};
  for (const std::string& flag : toolchain.header_flags) {
    if (starts_with(flag, "-I")) arguments += {"own=" + flag.substr(2)};
  }
  for (const std::string& argument : arguments) plugin += {"-fplugin-arg-lockstep-" + argument};
  write_file(repairs, "");
  for (;;) {
    const auto size = std::filesystem::file_size(repairs);
    CompilerOutcome outcome = try_compiler(command + plugin + Words{"-c", "-emit-llvm", "-o", side.module});
    if (outcome.status == 0 || std::filesystem::file_size(repairs) == size) return outcome;
  }
}

void compile_sides(const Toolchain& toolchain, const Compilation& compilation, Side host, Side device) {
  host.is_paired = device.is_paired = true;
  device.command.erase(std::remove_if(device.command.begin(), device.command.end(), asks_for_warnings),
                       device.command.end());
  if (compilation.preprocess_only) device.command += {"-w"};
  Words device_dependencies = compilation.dependency_flags;
  const auto flag = std::find(device_dependencies.begin(), device_dependencies.end(), "-MF");
  const std::string device_rules = device.module + ".d";
  const std::string rules = flag != device_dependencies.end() ? std::exchange(flag[1], device_rules) : "";

  auto device_outcome = std::async(std::launch::async, [&] {
    return compile_side(toolchain, compilation, device, device_dependencies, device.module);
  });
  const CompilerOutcome outcomes[] = {
      compile_side(toolchain, compilation, host, compilation.dependency_flags, compilation.output),
      device_outcome.get()};
  for (const CompilerOutcome& outcome : outcomes) {
    if (needs_newer_standard(compilation.flags, outcome)) throw StandardTooOld();
    require_target_for_cccl(compilation.kernels, outcome);
  }
  for (const CompilerOutcome& outcome : outcomes) pass_on(toolchain, outcome);
  std::error_code error;
  if (std::filesystem::is_regular_file(rules, error)) write_file(rules, read_file(rules) + read_file(device_rules));
}

}  // namespace lockstep::detail::driver
