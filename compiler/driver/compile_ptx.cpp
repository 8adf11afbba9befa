// clang runs twice: the front end compiles the reader's library, and a plugin then adds the PTX to that.
#include "compile_ptx.hpp"

#include "not_offered.hpp"

namespace lockstep::detail::driver {

void compile_ptx(const Toolchain& toolchain, const Compilation& compilation, const Side& device) {
  write_file(device.module + ".repairs", "");
  run_compiler(toolchain, device.command + Words{"-fplugin=" + (toolchain.plugin_folder / "frontend.so").string(),
                                                 "-fplugin-arg-lockstep-device",
                                                 "-fplugin-arg-lockstep-" + device.module + ".repairs", "-include",
                                                 "lockstep/ptx_library.hpp", "-c", "-emit-llvm", "-x", "c++",
                                                 "/dev/null", "-o", device.module});

  const KernelOptions& kernels = compilation.kernels;
  Words options{"-lockstep-ptx=" + compilation.source, "-lockstep-device=" + device.module};
  if (toolchain.style != Style::host) options += {"-lockstep-amd"};
  if (kernels.checks) options += {"-lockstep-check"};
  if (kernels.relocatable) options += {"-lockstep-relocatable"};
  if (kernels.contract) options += {"-lockstep-contract"};
  run(Words{toolchain.own_compiler, "-S", "-emit-llvm", "-x", "c", "/dev/null", "-o", "/dev/null"} +
      pass_plugin_flags(toolchain.plugin_folder / "ptx.so", options));
}

}  // namespace lockstep::detail::driver
