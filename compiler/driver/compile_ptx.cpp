// clang runs twice: the front end compiles the reader's library, and a plugin then adds the PTX to that.
#include "compile_ptx.hpp"

namespace lockstep::detail::driver {
namespace {

// The library's textures take longer to compile than all the rest of it.
bool may_use_images(const std::string& text) {
  const Words opcodes{"tex.", "tex ", "tex\t", "tld4", "suld", "sust"};
  return std::any_of(opcodes.begin(), opcodes.end(),
                     [&](const std::string& opcode) { return text.find(opcode) != std::string::npos; });
}

}  // namespace

void compile_ptx(const Toolchain& toolchain, const Compilation& compilation, const Side& device) {
  Compilation library = compilation;
  library.source = "/dev/null";
  Words flags{"-include", "lockstep/ptx_library.hpp"};
  if (!may_use_images(read_file(compilation.source))) flags += {"-D__LOCKSTEP_NO_IMAGES__"};
  pass_on(toolchain,
          compile_side(toolchain, library, {device.name, device.module, device.command + flags + Words{"-w"}}, {}, ""));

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
