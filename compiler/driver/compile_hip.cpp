// The hip backend's pipeline through ROCm's clang, which sees rewritten copies of any files with split launch brackets.
#include "compile_amdgpu.hpp"
#include "compiler/dialect/launches.hpp"
#include "flags_macro.hpp"
#include "host_compiler.hpp"
#include "not_offered.hpp"
#include "overlay.hpp"
#include "spelling.hpp"

namespace lockstep::detail::driver {
namespace {

// The words of a Make rule, as -M writes it. The first is the target.
Words split_rule(std::string_view rule) {
  Words words(1);
  for (size_t i = 0; i < rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      words.back() += rule[++i];
    } else if (rule[i] != ' ' && rule[i] != '\n' && pair != "\\\n") {
      words.back() += rule[i];
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

// The flags that lay the copies over the originals, keeping their names for messages and for #include.
Words rewriting_flags(const Words& command, const std::string& source, const TemporaryFolder& folder) {
  const std::string rule = folder.file("rule");
  // If this fails, so will the compilation, which then says why.
  if (!run_into(command + Words{"--cuda-host-only", "-MM", "-MF", rule, source}, folder.file("log"))) return {};

  std::map<std::string, std::string> copies;
  for (const std::string& file : split_rule(read_file(rule))) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(file, error)) continue;
    const std::optional<std::string> joined = dialect::join_launch_brackets(read_file(file));
    if (!joined || copies.count(file) != 0) continue;
    const std::string copy = folder.file("copy" + std::to_string(copies.size()));
    write_file(copy, *joined);
    copies[file] = copy;
  }
  return overlay_flags(copies, folder);
}

// CMake names the folder of NVIDIA's CCCL for every file. In its place comes one that hides the system's copy.
Words without_cccl(const Toolchain& toolchain, Words flags) {
  const std::string hiding = toolchain.plugin_folder / "no_cccl";
  if (!toolchain.cccl_folder.empty()) std::replace(flags.begin(), flags.end(), toolchain.cccl_folder, hiding);
  return flags + Words{"-isystem", hiding};
}

}  // namespace

void compile_with_clang_hip(const Toolchain& toolchain, const Compilation& compilation) {
  const KernelOptions& kernels = compilation.kernels;
  if (!toolchain.own_compiler.empty() && !kernels.rocm_compiler && !compilation.is_hip &&
      !includes_rocm_device_code(toolchain, compilation.source, compilation.flags))
    return compile_for_amdgpu(toolchain, compilation);

  Words command = Words{toolchain.device_compiler, "-x", "hip"} + nvcc_defaults(compilation) + toolchain.device_flags;
  command += amd_targets(toolchain, kernels);
  if (kernels.relocatable) command += {"-fgpu-rdc"};
  if (kernels.fast_atomics) command += {"-munsafe-fp-atomics"};
  // In clang 15 only the compiler proper knows the first of these, not the driver.
  command += kernels.contract ? Words{"-Xclang", "-ffp-contract=fast-honor-pragmas"} : Words{"-ffp-contract=off"};
  command += toolchain.header_flags + Words{"-D__LOCKSTEP_CUDA_ARCH__=" + cuda_arch(kernels)};
  command += wrapper_header_flags(compilation.host_compiler);
  if (contains(compilation.flags, "-fopenmp")) {
    if (toolchain.clang_openmp.empty()) {
      throw std::runtime_error(
          "-fopenmp needs LLVM's OpenMP library here. Install libomp-dev, and build Lockstep again");
    }
    command += {"-idirafter", toolchain.clang_openmp_headers};
  }
  // HIP source gets ROCm as it is, with its native wavefronts.
  if (!compilation.is_hip && !includes_hip_runtime(toolchain, compilation.source, compilation.flags)) {
    // As under nvcc, a kernel may call a function that has __device__ only where __CUDA_ARCH__ is defined.
    command += {"-include", "cuda_runtime.h", "-Xarch_host", "-fgpu-defer-diag"};
  } else if (kernels.per_thread_stream) {
    command += {"-fgpu-default-stream=per-thread"};
  }
  command += allow_unset_arguments() + Words{"-Wno-unknown-warning-option", "-Qunused-arguments"} +
             without_cccl(toolchain, flags_for_kernels(toolchain.device_compiler, compilation));
  // As under nvcc, -O is for the host's code.
  if (!kernels.debug) command += {"-Xarch_device", "-O3"};
  if (host_overflow_wraps(compilation)) command += {"-Xarch_host", "-fwrapv"};
  command += flags_macro(command);

  // clang 15 leaves empty folders behind.
  const TemporaryFolder folder;
  command = Words{"env", "TMPDIR=" + folder.file("")} + command;
  command += rewriting_flags(command, compilation.source, folder);
  command += compilation.preprocess_only ? Words{"-E", "--cuda-host-only"} : Words{"-c"};
  run_compiler(toolchain, command + compilation.dependency_flags + Words{compilation.source, "-o", compilation.output});
}

}  // namespace lockstep::detail::driver
