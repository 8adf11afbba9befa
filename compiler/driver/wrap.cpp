// Carries out a compile command of CMake's: a .cu or .hip file goes to the backend, and any other to the C++ compiler.
#include "instrument.hpp"
#include "modes.hpp"
#include "options.hpp"
#include "recording.hpp"
#include "rehearsal.hpp"

namespace lockstep::detail::driver {

void wrap(const Toolchain& toolchain, const Words& command) {
  refuse_rehearsal_on_gpus(toolchain, command);
  // Another launcher, such as ccache, may stand before the compiler.
  size_t i = 0;
  while (i < command.size() && !starts_with(command[i], "-")) ++i;
  if (i == 0) throw std::runtime_error("'--wrap' needs a compiler's command");

  Compilation compilation;
  compilation.host_compiler = command[i - 1];
  Words plain(command.begin(), command.begin() + i);
  if (contains(command, "--record")) plain += compilation.flags = recording_flags();
  for (; i < command.size(); ++i) {
    if (take_kernel_option(command, i, compilation.kernels)) continue;
    const std::string& word = command[i];
    plain.push_back(word);
    if (word == "-MD" || word == "-MMD") {
      compilation.dependency_flags.push_back(word);
    } else if ((word == "-o" || word == "-c" || word == "-x" || word == "-MF" || word == "-MT") &&
               i + 1 < command.size()) {
      const std::string& value = command[++i];
      plain.push_back(value);
      if (word == "-o") compilation.output = value;
      if (word == "-c") compilation.source = value;
      if (starts_with(word, "-M")) compilation.dependency_flags += {word, value};
    } else {
      compilation.flags.push_back(word);
    }
  }
  compilation.is_hip = ends_with(compilation.source, ".hip");
  require_checker(toolchain, compilation);
  if (!ends_with(compilation.source, ".cu") && !compilation.is_hip) {
    plain += rehearsal_macros(compilation.kernels);
    return compilation.kernels.checks ? compile_host_code(toolchain, compilation, plain) : run(plain);
  }

  // CMake's Debug type gives -g and no -O. Kernels on the CPU can then be stepped through, like the code round them.
  if (toolchain.style == Style::host && contains(compilation.flags, "-g")) compilation.kernels.debug = true;
  compile_kernels(toolchain, compilation);
}

}  // namespace lockstep::detail::driver
