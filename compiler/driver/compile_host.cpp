// The omp backend's pipeline. clang compiles the file to IR once for each side, and a third run makes one object of
// both.
#include <algorithm>
#include <iostream>

#include "cccl.hpp"
#include "compile.hpp"
#include "cursor.hpp"
#include "flags_macro.hpp"
#include "host_compiler.hpp"
#include "instrument.hpp"
#include "not_offered.hpp"
#include "rehearsal.hpp"
#include "sides.hpp"
#include "spelling.hpp"

namespace lockstep::detail::driver {
namespace {

// Why the file gets fibers, or nothing if it gets the SIMD engine.
std::optional<std::string> reason_for_fibers(const Toolchain& toolchain, const KernelOptions& kernels) {
  if (kernels.checks) return "--check was given";
  if (kernels.engine == Engine::fibers) return "--engine=fibers was given";
  if (kernels.engine == Engine::simd) return std::nullopt;
  if (kernels.debug) return "it is built for a debugger";
  if (toolchain.default_engine == "fibers") return "this Lockstep was built with LOCKSTEP_ENGINE=fibers";
  return std::nullopt;
}

// lockstep-cc's own flags that decide how kernels run, and that the compiler never sees.
Words engine_flags(const KernelOptions& kernels, bool fibers) {
  Words flags{fibers ? "--engine=fibers" : "--engine=simd"};
  if (kernels.checks) flags += {"--check"};
  if (kernels.gpu != nullptr) flags += {"--as=" + std::string(kernels.gpu->key)};
  return flags;
}

// The kernels' instruction set, unless the user has named one for both sides.
Words default_architecture(const Toolchain& toolchain, const Words& flags) {
  const bool is_named = std::any_of(flags.begin(), flags.end(), [](const auto& flag) {
    return starts_with(flag, "-march=") || starts_with(flag, "-mcpu=");
  });
  return is_named ? Words{} : toolchain.architecture_flags;
}

// Neither side is parsed for that instruction set, so that the two agree on every type. Lockstep's headers learn what
// they need of it from these macros.
struct InstructionSet {
  std::string vector_bytes;
  Words device_macros;
};

InstructionSet describe_instruction_set(const Toolchain& toolchain, const Words& flags, const TemporaryFolder& folder) {
  Words command = Words{toolchain.device_compiler} + toolchain.device_flags;
  std::copy_if(flags.begin(), flags.end(), std::back_inserter(command),
               [](const std::string& flag) { return starts_with(flag, "-m") && flag != "-mllvm"; });
  // If this fails, so will the compilation, which then says why.
  run_into(command + Words{"-dM", "-E", "-x", "c", "/dev/null"}, folder.file("macros"));
  const std::string macros = read_file(folder.file("macros"));
  const auto has = [&](const char* macro) { return macros.find(macro) != std::string::npos; };
  return {has(" __AVX512F__ ") ? "64"
          : has(" __AVX__ ")   ? "32"
                               : "16",
          has(" __F16C__ ") ? Words{"-D__LOCKSTEP_F16C__"} : Words{}};
}

Words pass_flags(const Toolchain& toolchain, const KernelOptions& kernels, bool fibers, const Side& host,
                 const Side& device) {
  Words options{"-lockstep-host=" + host.module, "-lockstep-device=" + device.module,
                "-lockstep-arch=" + cuda_arch(kernels)};
  // The library's real name is the one by which the loader knows it.
  if (!toolchain.clang_openmp.empty())
    options += {"-lockstep-openmp=" + std::filesystem::weakly_canonical(toolchain.clang_openmp).string()};
  if (!fibers) options += {"-lockstep-vectorise"};
  if (kernels.explain) options += {"-lockstep-explain"};
  if (kernels.checks) options += {"-lockstep-check"};
  if (kernels.gpu != nullptr) options += {"-lockstep-rehearse"};
  if (kernels.relocatable) options += {"-lockstep-relocatable"};
  if (kernels.contract) options += {"-lockstep-contract"};
  return pass_plugin_flags(toolchain.plugin_folder / "cpu.so", options);
}

void compile_for_target(const Toolchain& toolchain, const Compilation& compilation) {
  const KernelOptions& kernels = compilation.kernels;
  const TemporaryFolder folder;
  const std::optional<std::string> fibers = reason_for_fibers(toolchain, kernels);
  if (fibers && kernels.explain) std::cerr << compilation.source << ": no kernel is vectorised: " << *fibers << '\n';

  const Words clang = Words{toolchain.device_compiler} + nvcc_defaults(compilation) + toolchain.device_flags +
                      allow_unset_arguments() + (kernels.explain ? Words{"-gline-tables-only"} : Words{});
  const Words given = flags_for_kernels(toolchain.device_compiler, compilation);
  Words flags = given + flags_for_sides(toolchain, given);
  if (kernels.checks) flags += instrumenting_flags(toolchain.device_compiler) + Words{"-D__LOCKSTEP_CHECK__"};
  // As under nvcc, -O is for the host's code.
  const Words optimisation = kernels.debug || kernels.checks ? Words{} : Words{"-O3"};
  const Words contraction = contraction_flags(kernels);
  const Words architecture = default_architecture(toolchain, flags);
  const InstructionSet instructions = describe_instruction_set(toolchain, architecture + flags, folder);

  // hipcc defines its macros before the first line.
  const bool is_hip = compilation.is_hip || includes_hip_runtime(toolchain, compilation.source, flags);
  Words headers = header_flags_for_sides(toolchain, compilation, is_hip ? "hip/hip_runtime.h" : "cuda_runtime.h") +
                  rehearsal_macros(kernels, is_hip);
  headers += flags_macro(clang + architecture + contraction + given + engine_flags(kernels, fibers.has_value()));
  headers += {"-D__LOCKSTEP_VECTOR_BYTES__=" + instructions.vector_bytes};
  if (!fibers) headers += {"-D__LOCKSTEP_SIMD__"};

  const Side host = host_side(compilation, clang + headers, flags, folder);
  const Side device =
      device_side(compilation, clang + headers, flags + optimisation + instructions.device_macros, folder);
  compile_sides(toolchain, compilation, host, device);
  if (compilation.preprocess_only) return;

  const CompilerOutcome outcome = try_compiler(
      clang + toolchain.header_flags + architecture + without_forced_headers(flags) + contraction + optimisation +
      pass_flags(toolchain, kernels, fibers.has_value(), host, device) +
      Words{"-w", "-include", "lockstep/backend/object.hpp", "-c", "-x", "c++", "/dev/null", "-o", compilation.output});
  require_target_for_cccl(kernels, outcome);
  pass_on(toolchain, outcome);
  if (kernels.checks) redirect_calls(compilation.output);
}

}  // namespace

void compile_for_host(const Toolchain& toolchain, const Compilation& compilation) {
  compile_for_target_that_cccl_takes(toolchain, compilation, compile_for_target);
}

}  // namespace lockstep::detail::driver
