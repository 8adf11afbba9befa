// Answers a running program, which has a module to load or link, source to compile, or a kernel to vectorise. See
// compiler/requests.hpp.
#include <iostream>

#include "cache.hpp"
#include "compile_amdgpu.hpp"
#include "compile_host.hpp"
#include "compiler/entry_points.hpp"
#include "images.hpp"
#include "modes.hpp"
#include "runtime_source.hpp"

namespace lockstep::detail::driver {
namespace {

// Only one symbol is exported, so that two copies of the library share nothing. A program may load thousands, so each
// takes few of the mappings that Linux allows it.
std::string link_library(const Toolchain& toolchain, const std::string& object, const std::string& symbol,
                         const TemporaryFolder& folder) {
  const std::string exports = folder.file("exports"), library = folder.file("module.so");
  write_file(exports, "{ global: " + symbol + "; local: *; };\n");
  run(Words{toolchain.host_compiler, "-shared", object, "-Xlinker", "--version-script=" + exports,
            "-Wl,--as-needed,-z,noseparate-code"} +
      toolchain.link_flags + Words{"-o", library});
  return read_file(library);
}

std::string make_shared_library(const Toolchain& toolchain, const KernelOptions& kernels, const JoinedCode& code,
                                const TemporaryFolder& folder) {
  Compilation compilation = module_compilation(toolchain, kernels);
  compilation.output = folder.file("module.o");
  lower_for_host(toolchain, compilation, code.host, code.device);
  return link_library(toolchain, compilation.output, requests::symbol_addresses, folder);
}

Words vectorise_kernel(const Toolchain& toolchain, const Words& inputs) {
  const TemporaryFolder folder;
  Compilation compilation = module_compilation(toolchain, with_flags({}, {"--fmad=" + inputs.at(2)}));
  compilation.source = folder.file("kernel.bc");
  compilation.output = folder.file("kernel.o");
  write_file(compilation.source, inputs[0]);
  resume_for_host(toolchain, compilation, inputs[1]);
  return {link_library(toolchain, compilation.output, simd::resumed_kernel_symbol, folder)};
}

Words compile_module(const Toolchain& toolchain, const KernelOptions& program, const std::string& image) {
  const TemporaryFolder folder;
  const std::vector<DeviceCode> parts = read_image(toolchain, program, image);
  try {
    const JoinedCode code = join(toolchain, parts, Closure::for_loading, folder);
    // The checker can only watch code that was compiled for it from the start.
    KernelOptions kernels = program;
    kernels.checks = false;
    kernels = with_flags(kernels, code.flags);
    if (kernels.checks && !program.checks)
      throw Refused(Outcome::foreign_image, "the image was compiled with --check, so the program must be too");
    return {code.symbols,
            toolchain.style == Style::host
                ? make_shared_library(toolchain, kernels, code, folder)
                : read_file(make_bundle(toolchain, kernels, {"-lockstep-device=" + code.device}, {}, folder))};
  } catch (const CommandFailed&) {
    throw Refused(Outcome::invalid_ptx, "the module could not be compiled");
  }
}

Words carry_out(const Toolchain& toolchain, requests::Request request, const Words& inputs, const Words& flags) {
  const KernelOptions program = with_flags({}, flags);
  const Words key = Words{std::string(1, static_cast<char>(request)), requests::pack(flags)} + inputs;
  switch (request) {
    case requests::Request::load: {
      const std::string machine = toolchain.style == Style::host ? instruction_set_macros(toolchain, {}) : "";
      return cached(toolchain, key + Words{machine}, [&] { return compile_module(toolchain, program, inputs.at(0)); });
    }
    case requests::Request::link:
      return cached(toolchain, key, [&] { return Words{link_images(toolchain, program, inputs)}; });
    case requests::Request::compile: return compile_runtime_source(toolchain, program, inputs, key);
    case requests::Request::vectorise:
      return cached(toolchain, key, [&] { return vectorise_kernel(toolchain, inputs); });
  }
  throw std::runtime_error("the request is of no known kind");
}

}  // namespace

void answer(const Toolchain& toolchain, const Words& arguments) {
  if (arguments.size() < 2) throw std::runtime_error("'--answer' takes the files of a request and of its reply");
  const Words request = requests::unpack(read_file(arguments[0]));
  if (request.empty()) throw std::runtime_error("'" + arguments[0] + "' holds no request");
  Outcome outcome = Outcome::done;
  Words outputs;
  try {
    outputs = carry_out(toolchain, static_cast<requests::Request>(request[0][0]),
                        Words(request.begin() + 1, request.end()), Words(arguments.begin() + 2, arguments.end()));
  } catch (const Refused& refusal) {
    std::cerr << "error: " << refusal.what() << '\n';
    outcome = refusal.outcome;
  }
  write_file(arguments[1], requests::pack(Words{std::string(1, static_cast<char>(outcome))} + outputs));
}

}  // namespace lockstep::detail::driver
