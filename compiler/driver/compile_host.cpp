// The omp backend's pipeline: preprocess, rewrite, and compile as plain C++.
#include <algorithm>
#include <iostream>
#include <utility>

#include "compile.hpp"
#include "compiler/frontend/rewrite.hpp"
#include "compiler/frontend/sides.hpp"
#include "compiler/rewriter/source.hpp"
#include "flags_macro.hpp"
#include "host_compiler.hpp"
#include "instrument.hpp"
#include "not_offered.hpp"
#include "rehearsal.hpp"
#include "spelling.hpp"

namespace lockstep::detail::driver {
namespace {

// Why the file gets fibers, or nothing if it gets the SIMD engine.
std::optional<std::string> reason_for_fibers(const Toolchain& toolchain, const Compilation& compilation) {
  const KernelOptions& kernels = compilation.kernels;
  if (kernels.checks) return "--check was given";
  if (kernels.engine == Engine::fibers) return "--engine=fibers was given";
  std::optional<std::string> obstacle;
  const bool uses_openmp = contains(compilation.flags, "-fopenmp");
  if (toolchain.simd_compiler.empty()) {
    obstacle =
        "this Lockstep was built without the SIMD engine. Install clang-19, llvm-19-dev and libsleef-dev, and build it "
        "again";
  } else if (uses_openmp && !toolchain.simd_flags.empty() &&
             (toolchain.clang_openmp.empty() || !compilation.is_linked_by_driver)) {
    obstacle =
        "with -fopenmp the SIMD engine needs LLVM's OpenMP library. Install libomp-19-dev and link with lockstep-cc, "
        "or build with clang++, or move the OpenMP code to a .cpp file";
  }
  if (kernels.engine == Engine::simd && obstacle) throw std::runtime_error("--engine=simd: " + *obstacle);
  if (!obstacle && !kernels.engine && kernels.debug) return "it is built for a debugger";
  return obstacle;
}

// lockstep-cc's own flags that decide how kernels run, and that the compiler never sees.
Words engine_flags(const KernelOptions& kernels, bool fibers) {
  Words flags{fibers ? "--engine=fibers" : "--engine=simd"};
  if (kernels.checks) flags += {"--check"};
  if (kernels.gpu != nullptr) flags += {"--as=" + std::string(kernels.gpu->key)};
  return flags;
}

// The second step must not include the user's forced headers again.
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

// Whether a flag, or any file that the line markers name, has the macro's name in it.
bool may_test_architecture(std::string_view preprocessed, const Words& flags) {
  const auto mentions = [](std::string_view text) { return text.find("CUDA_ARCH") != std::string_view::npos; };
  std::set<std::string> files;
  for (size_t line = 0; line != std::string_view::npos; line = preprocessed.find("\n# ", line + 1)) {
    const std::string_view rest = preprocessed.substr(line + (line != 0));
    if (const auto place = rewriter::read_line_marker(rest.substr(0, rest.find('\n')))) files.insert(place->file);
  }
  return std::any_of(flags.begin(), flags.end(), mentions) ||
         std::any_of(files.begin(), files.end(), [&](const std::string& file) {
           std::error_code error;
           // After a #line, the name may be of no file.
           return !starts_with(file, "<") && !ends_with(file, "//") &&
                  (!std::filesystem::is_regular_file(file, error) || mentions(read_file(file)));
         });
}

// The headers that only this side includes are dependencies too.
std::string preprocess_for_device(const Toolchain& toolchain, const Compilation& compilation, const Words& preprocess,
                                  const TemporaryFolder& folder) {
  Words dependency_flags = compilation.dependency_flags;
  const auto flag = std::find(dependency_flags.begin(), dependency_flags.end(), "-MF");
  const std::string rules = flag != dependency_flags.end() ? std::exchange(flag[1], folder.file("rules")) : "";
  const std::string output = folder.file("device.ii");
  run_compiler(toolchain, preprocess + dependency_flags +
                              Words{"-w", "-D__CUDA_ARCH__=" + cuda_arch(compilation.kernels), "-o", output});
  std::error_code error;
  if (std::filesystem::is_regular_file(rules, error)) write_file(rules, read_file(rules) + read_file(flag[1]));
  return read_file(output);
}

}  // namespace

void compile_for_host(const Toolchain& toolchain, const Compilation& compilation) {
  const TemporaryFolder folder;
  const std::optional<std::string> fibers = reason_for_fibers(toolchain, compilation);
  const bool explain = compilation.kernels.explain;
  if (fibers && explain) std::cerr << compilation.source << ": no kernel is vectorised: " << *fibers << '\n';
  const bool clang = !fibers || is_clang(compilation.host_compiler);

  Words command = fibers ? Words{compilation.host_compiler} : Words{toolchain.simd_compiler} + toolchain.simd_flags;
  command += nvcc_defaults(compilation) + toolchain.device_flags;
  if (!fibers) {
    command += {"-fpass-plugin=" + toolchain.simd_plugin, "-D__LOCKSTEP_SIMD__",
                std::string("-D__LOCKSTEP_EXPLAIN__=") + (explain ? "true" : "false")};
    if (explain) command += {"-gline-tables-only"};
    command += wrapper_header_flags(compilation.host_compiler);
  }
  if (host_overflow_wraps(compilation)) {
    // The plugin acts on this attribute once it has vectorised the kernels, which -fwrapv would slow.
    command += fibers ? Words{"-fwrapv"} : Words{"-Xclang", "-default-function-attr", "-Xclang", "lockstep-wraps"};
  }
  const bool names_architecture = std::any_of(compilation.flags.begin(), compilation.flags.end(), [](const auto& flag) {
    return starts_with(flag, "-march=") || starts_with(flag, "-mcpu=");
  });
  if (!names_architecture) command += toolchain.architecture_flags;
  if (!compilation.kernels.contract) {
    command += {"-ffp-contract=off"};
  } else {
    command += {clang ? "-ffp-contract=fast-honor-pragmas" : "-ffp-contract=fast"};
  }
  if (clang) {
    command +=
        allow_unset_arguments() + Words{"-Qunused-arguments", "-Wno-unknown-warning-option", "-Wno-vla-cxx-extension"};
  } else {
    // For what the front end forces inline.
    command += {"-fno-semantic-interposition", "-Wno-attributes"};
  }
  const bool checks = compilation.kernels.checks;
  Words flags = flags_for_kernels(command.front(), compilation);
  if (checks) flags += instrumenting_flags(command.front()) + Words{"-D__LOCKSTEP_CHECK__"};
  // hipcc defines its macros before the first line.
  const bool is_hip = compilation.is_hip || includes_hip_runtime(toolchain, compilation.source, flags);
  const std::string header = is_hip ? "hip/hip_runtime.h" : "cuda_runtime.h";
  command += rehearsal_macros(compilation.kernels, is_hip);

  const Words preprocess = command + toolchain.header_flags + Words{"-D__CUDACC__", "-include", header} + flags +
                           flags_macro(command + flags + engine_flags(compilation.kernels, fibers.has_value())) +
                           Words{"-E", "-x", "c++", compilation.source};
  // The name ends up in the object's symbol table, so it is the same each time.
  const std::string preprocessed = compilation.preprocess_only ? compilation.output : folder.file("kernels.ii");
  run_compiler(toolchain, preprocess + compilation.dependency_flags + Words{"-o", preprocessed});
  if (compilation.preprocess_only) return;

  std::string text = read_file(preprocessed);
  if (may_test_architecture(text, compilation.flags)) {
    text = frontend::merge_sides(text, preprocess_for_device(toolchain, compilation, preprocess, folder));
  }
  frontend::Options options;
  options.drop_restrict = clang || checks;
  options.checks = checks;
  write_file(preprocessed, frontend::rewrite(text, options));

  command += without_forced_headers(flags);
  // Compilers hold these warnings back for what a macro wrote, and can no longer tell.
  if (clang) {
    command +=
        {"-Wno-parentheses-equality",     "-Wno-self-assign",         "-Wno-gnu-line-marker", "-Wno-unused-value",
         "-Wno-constant-logical-operand", "-Wno-tautological-compare"};
  } else {
    command += {"-Wno-misleading-indentation", "-Wno-tautological-compare"};
  }
  run_compiler(toolchain, command + Words{"-c", "-x", "c++-cpp-output", preprocessed, "-o", compilation.output});
  if (checks) redirect_calls(compilation.output);
}

}  // namespace lockstep::detail::driver
