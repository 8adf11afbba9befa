// The omp backend's pipeline. clang compiles the file to IR once for each side, and a third run makes one object of
// both.
#include "compile_host.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "cccl.hpp"
#include "compiler/marks.hpp"
#include "cursor.hpp"
#include "flags_macro.hpp"
#include "host_compiler.hpp"
#include "instrument.hpp"
#include "not_offered.hpp"
#include "rehearsal.hpp"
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

InstructionSet describe_instruction_set(const Toolchain& toolchain, const Words& flags) {
  const std::string macros = instruction_set_macros(toolchain, flags);
  const auto has = [&](const char* macro) { return macros.find(macro) != std::string::npos; };
  return {has(" __AVX512F__ ") ? "64"
          : has(" __AVX__ ")   ? "32"
                               : "16",
          has(" __F16C__ ") ? Words{"-D__LOCKSTEP_F16C__"} : Words{}};
}

// What reports on the vector code, or instruments it, must see it now.
Words postponing_options(const KernelOptions& kernels, const Words& flags) {
  const bool is_instrumented = std::any_of(flags.begin(), flags.end(), [](const std::string& flag) {
    return starts_with(flag, "-fsanitize=") || starts_with(flag, "-fprofile-") || flag == "--coverage";
  });
  if (is_instrumented || kernels.explain || !kernels.postpones.value_or(true)) return {};
  return {kernels.postpones ? "-lockstep-postpone=all" : "-lockstep-postpone=instances"};
}

Words pass_flags(const Toolchain& toolchain, const KernelOptions& kernels, const Words& flags, bool fibers,
                 const std::string& host, const std::string& device) {
  Words options{"-lockstep-host=" + host, "-lockstep-device=" + device, "-lockstep-arch=" + cuda_arch(kernels)};
  // The library's real name is the one by which the loader knows it.
  if (!toolchain.clang_openmp.empty())
    options += {"-lockstep-openmp=" + std::filesystem::weakly_canonical(toolchain.clang_openmp).string()};
  if (!fibers) options += Words{"-lockstep-vectorise"} + postponing_options(kernels, flags);
  if (kernels.explain) options += {"-lockstep-explain"};
  if (kernels.checks) options += {"-lockstep-check"};
  if (kernels.gpu != nullptr) options += {"-lockstep-rehearse"};
  if (kernels.relocatable) options += {"-lockstep-relocatable"};
  if (kernels.contract) options += {"-lockstep-contract"};
  return pass_plugin_flags(toolchain.plugin_folder / "cpu.so", options);
}

// cuLinkAddFile takes the device's module from an object that was built with -dc. The linker leaves the section out.
Words embedding_flags(const std::string& device, const TemporaryFolder& folder) {
  std::ostringstream assembly, source;
  assembly << ".pushsection " << marks::device_section << ", \"e\"; .incbin " << std::quoted(device) << "; .popsection";
  source << "asm(" << std::quoted(assembly.str()) << ");\n";
  write_file(folder.file("lockstep-embedding.hpp"), source.str());
  // clang cannot include a path that has a quote.
  return {"-iquote", folder.file(""), "-include", "lockstep-embedding.hpp"};
}

// What the three runs of clang have in common.
class Pipeline {
 public:
  Pipeline(const Toolchain& toolchain, const Compilation& compilation)
      : toolchain_(toolchain), compilation_(compilation), kernels_(compilation.kernels) {
    clang_ = Words{toolchain.device_compiler} + nvcc_defaults(compilation) + toolchain.device_flags +
             allow_unset_arguments() + (kernels_.explain ? Words{"-gline-tables-only"} : Words{});
    given_ = flags_for_kernels(toolchain.device_compiler, compilation);
    flags_ = given_ + flags_for_sides(toolchain, given_);
    if (kernels_.checks) flags_ += instrumenting_flags(toolchain.device_compiler) + Words{"-D__LOCKSTEP_CHECK__"};
    // As under nvcc, -O is for the host's code.
    if (!kernels_.debug && !kernels_.checks) optimisation_ = {"-O3"};
    architecture_ = default_architecture(toolchain, flags_);
  }

  Sides sides(const TemporaryFolder& folder) const {
    const InstructionSet instructions = describe_instruction_set(toolchain_, flags_);
    // hipcc defines its macros before the first line.
    const bool is_hip = compilation_.is_hip || includes_hip_runtime(toolchain_, compilation_.source, flags_);
    Words headers = header_flags_for_sides(toolchain_, compilation_, is_hip ? "hip/hip_runtime.h" : "cuda_runtime.h") +
                    rehearsal_macros(kernels_, is_hip);
    headers +=
        flags_macro(clang_ + architecture_ + contraction_flags(kernels_) + given_ + engine_flags(kernels_, fibers_));
    headers += {"-D__LOCKSTEP_VECTOR_BYTES__=" + instructions.vector_bytes};
    if (!fibers_) headers += {"-D__LOCKSTEP_SIMD__"};
    Words device_flags = flags_ + optimisation_ + instructions.device_macros;
    // To mark where a variable ends, clang leads all ways out of its scope through one block. A `break` that a whole
    // warp takes would then look as divergent as any branch beside it.
    if (!fibers_) device_flags += {"-Xclang", "-disable-lifetime-markers"};
    return {host_side(compilation_, clang_ + headers, flags_, folder),
            device_side(compilation_, clang_ + headers, device_flags, folder)};
  }

  void lower(const std::string& host, const std::string& device, const Words& more_flags) const {
    const CompilerOutcome outcome =
        try_compiler(clang_ + toolchain_.header_flags + architecture_ + without_forced_headers(flags_) +
                     contraction_flags(kernels_) + optimisation_ +
                     pass_flags(toolchain_, kernels_, flags_, fibers_, host, device) + more_flags +
                     Words{"-w", "-include", "lockstep/backend/object.hpp", "-c", "-x", "c++", "/dev/null", "-o",
                           compilation_.output});
    require_target_for_cccl(kernels_, outcome);
    pass_on(toolchain_, outcome);
    if (kernels_.checks) redirect_calls(compilation_.output);
  }

 private:
  const Toolchain& toolchain_;
  const Compilation& compilation_;
  const KernelOptions& kernels_;
  bool fibers_ = reason_for_fibers(toolchain_, kernels_).has_value();
  Words clang_, given_, flags_, optimisation_, architecture_;
};

void compile_for_target(const Toolchain& toolchain, const Compilation& compilation) {
  const KernelOptions& kernels = compilation.kernels;
  const std::optional<std::string> fibers = reason_for_fibers(toolchain, kernels);
  if (fibers && kernels.explain) std::cerr << compilation.source << ": no kernel is vectorised: " << *fibers << '\n';

  const TemporaryFolder folder;
  const Pipeline pipeline(toolchain, compilation);
  const auto [host, device] = pipeline.sides(folder);
  compile_sides(toolchain, compilation, host, device);
  if (compilation.preprocess_only) return;
  pipeline.lower(host.module, device.module,
                 kernels.relocatable && !kernels.checks ? embedding_flags(device.module, folder) : Words{});
}

}  // namespace

std::string instruction_set_macros(const Toolchain& toolchain, const Words& flags) {
  const TemporaryFolder folder;
  Words command = Words{toolchain.device_compiler} + toolchain.device_flags + default_architecture(toolchain, flags);
  std::copy_if(flags.begin(), flags.end(), std::back_inserter(command),
               [](const std::string& flag) { return starts_with(flag, "-m") && flag != "-mllvm"; });
  // If this fails, so will the compilation, which then says why.
  run_into(command + Words{"-dM", "-E", "-x", "c", "/dev/null"}, folder.file("macros"));
  return read_file(folder.file("macros"));
}

Sides sides_for_host(const Toolchain& toolchain, const Compilation& compilation, const TemporaryFolder& folder) {
  return Pipeline(toolchain, compilation).sides(folder);
}

void lower_for_host(const Toolchain& toolchain, const Compilation& compilation, const std::string& host,
                    const std::string& device) {
  Pipeline(toolchain, compilation).lower(host, device, {});
}

void resume_for_host(const Toolchain& toolchain, const Compilation& compilation, const std::string& block) {
  const Words options{"-lockstep-resume=" + compilation.source, "-lockstep-block=" + block};
  run(Words{toolchain.device_compiler, "-O3", "-fPIC"} + toolchain.device_flags + toolchain.architecture_flags +
      contraction_flags(compilation.kernels) + pass_plugin_flags(toolchain.plugin_folder / "cpu.so", options) +
      Words{"-w", "-c", "-x", "c++", "/dev/null", "-o", compilation.output});
}

void compile_for_host(const Toolchain& toolchain, const Compilation& compilation) {
  compile_as_cccl_needs(toolchain, compilation, compile_for_target);
}

}  // namespace lockstep::detail::driver
