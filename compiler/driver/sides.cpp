#include "sides.hpp"

#include <future>
#include <utility>

#include "cccl.hpp"
#include "not_offered.hpp"

namespace lockstep::detail::driver {
namespace {

// The front end may fail, and ask to read the file again with repairs. See frontend/leniency.hpp.
CompilerOutcome compile_side(const Toolchain& toolchain, const Compilation& compilation, const Side& side,
                             const Words& dependency_flags, const std::string& text) {
  const Words command = side.command + dependency_flags + Words{"-x", "c++", compilation.source};
  if (compilation.preprocess_only) return try_compiler(command + Words{"-E", "-o", text});

  const std::string repairs = side.module + ".repairs";
  Words plugin{"-fplugin=" + (toolchain.plugin_folder / "frontend.so").string()};
  Words arguments{side.name, repairs};
  if (compilation.kernels.relocatable) arguments += {"relocatable"};
  for (const std::string& argument : arguments) plugin += {"-fplugin-arg-lockstep-" + argument};
  write_file(repairs, "");
  for (;;) {
    const auto size = std::filesystem::file_size(repairs);
    CompilerOutcome outcome = try_compiler(command + plugin + Words{"-c", "-emit-llvm", "-o", side.module});
    if (outcome.status == 0 || std::filesystem::file_size(repairs) == size) return outcome;
  }
}

}  // namespace

void compile_sides(const Toolchain& toolchain, const Compilation& compilation, const Side& host, const Side& device) {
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
  for (const CompilerOutcome& outcome : outcomes) require_target_for_cccl(compilation.kernels, outcome);
  for (const CompilerOutcome& outcome : outcomes) pass_on(toolchain, outcome);
  std::error_code error;
  if (std::filesystem::is_regular_file(rules, error)) write_file(rules, read_file(rules) + read_file(device_rules));
}

}  // namespace lockstep::detail::driver
