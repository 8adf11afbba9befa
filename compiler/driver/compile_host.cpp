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

// What g++ and nvcc take, often with a warning, and clang by default does not.
Words lenient_flags() {
  return split(
      "-Qunused-arguments -Wno-unknown-warning-option -Wno-vla-cxx-extension -Wno-c++11-narrowing -Wno-register "
      "-Wno-psabi -Wno-reserved-user-defined-literal -Wno-enum-constexpr-conversion "
      "-Wno-missing-template-arg-list-after-template-kw -Wno-c99-designator -Wno-reorder-init-list "
      "-Wno-delayed-template-parsing-in-cxx20 -Wno-invalid-constexpr -Wno-undefined-internal "
      "-Wno-misleading-indentation",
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

Words pass_flags(const Toolchain& toolchain, const KernelOptions& kernels, bool fibers, const Side& host,
                 const Side& device) {
  const std::string plugin = toolchain.plugin_folder / "cpu.so";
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
  Words flags{"-fplugin=" + plugin, "-fpass-plugin=" + plugin};
  for (const std::string& option : options) flags += {"-mllvm", option};
  return flags;
}

void compile_for_target(const Toolchain& toolchain, const Compilation& compilation) {
  const KernelOptions& kernels = compilation.kernels;
  const TemporaryFolder folder;
  const std::optional<std::string> fibers = reason_for_fibers(toolchain, kernels);
  if (fibers && kernels.explain) std::cerr << compilation.source << ": no kernel is vectorised: " << *fibers << '\n';
  if (contains(compilation.flags, "-fopenmp") && toolchain.clang_openmp.empty()) {
    throw std::runtime_error(
        "-fopenmp needs LLVM's OpenMP library here. Install libomp-19-dev, and build Lockstep again");
  }

  const Words clang = Words{toolchain.device_compiler} + nvcc_defaults(compilation) + toolchain.device_flags +
                      allow_unset_arguments() + (kernels.explain ? Words{"-gline-tables-only"} : Words{});
  const Words given = flags_for_kernels(toolchain.device_compiler, compilation);
  // g++'s run-time libraries lack these two, and its linker reads no IR.
  Words flags =
      given + cccl_flags(toolchain, given) + lenient_flags() + Words{"-fno-sanitize=vptr,function", "-fno-lto"};
  if (kernels.checks) flags += instrumenting_flags(toolchain.device_compiler) + Words{"-D__LOCKSTEP_CHECK__"};
  // As under nvcc, -O is for the host's code.
  const Words optimisation = kernels.debug || kernels.checks ? Words{} : Words{"-O3"};
  const Words contraction{kernels.contract ? "-ffp-contract=fast-honor-pragmas" : "-ffp-contract=off"};
  const Words architecture = default_architecture(toolchain, flags);
  const InstructionSet instructions = describe_instruction_set(toolchain, architecture + flags, folder);

  // hipcc defines its macros before the first line.
  const bool is_hip = compilation.is_hip || includes_hip_runtime(toolchain, compilation.source, flags);
  Words headers =
      toolchain.header_flags + wrapper_header_flags(compilation.host_compiler) + rehearsal_macros(kernels, is_hip);
  headers += flags_macro(clang + architecture + contraction + given + engine_flags(kernels, fibers.has_value()));
  headers += {"-D__LOCKSTEP_VECTOR_BYTES__=" + instructions.vector_bytes, "-D__CUDACC__", "-include",
              is_hip ? "hip/hip_runtime.h" : "cuda_runtime.h"};
  headers += {"-D__CUDA_ARCH_LIST__=" + cuda_arch(kernels)};
  if (kernels.relocatable) headers += {"-D__CUDACC_RDC__"};
  if (kernels.debug) headers += {"-D__CUDACC_DEBUG__"};
  if (!fibers) headers += {"-D__LOCKSTEP_SIMD__"};

  const Words wrapping = host_overflow_wraps(compilation) ? Words{"-fwrapv"} : Words{};
  // A device function whose whole body depends on __CUDA_ARCH__ draws these on the host's side, where nvcc drops it.
  const Words emptied{"-Wno-error=return-type", "-Wno-error=unused-parameter"};
  const Side host{"host", folder.file("host.bc"),
                  clang + headers + Words{"-ffp-contract=off"} + wrapping + flags + emptied};
  const Side device{"device", folder.file("device.bc"),
                    clang + headers + contraction + flags + optimisation + device_semantics() +
                        instructions.device_macros + Words{"-w", "-D__CUDA_ARCH__=" + cuda_arch(kernels)}};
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
  try {
    compile_for_target(toolchain, compilation);
  } catch (const TargetTooNew&) {
    Compilation older = compilation;
    older.kernels.capabilities = {80};
    compile_for_target(toolchain, older);
    if (contains(compilation.flags, "-w")) return;
    std::cerr << compilation.source << ": note: compiled with __CUDA_ARCH__ 800, since for "
              << cuda_arch(compilation.kernels) << " CCCL uses what the omp backend does not offer\n";
  }
}

}  // namespace lockstep::detail::driver
