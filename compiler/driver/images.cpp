#include "images.hpp"

#include <elf.h>

#include "cccl.hpp"
#include "compile_amdgpu.hpp"
#include "compile_host.hpp"
#include "compile_ptx.hpp"
#include "compiler/marks.hpp"
#include "fat_binaries.hpp"
#include "link.hpp"
#include "seals.hpp"

namespace lockstep::detail::driver {
namespace {

// No PTX has this directive, so NVIDIA's driver refuses the image too.
constexpr std::string_view image_begin = ".lockstep_begin ";

std::string maker_of_images(const Toolchain& toolchain) {
  return "the " + toolchain.backend + " backend of Lockstep " + toolchain.version;
}

void require_own_compiler(const Toolchain& toolchain) {
  if (toolchain.own_compiler.empty())
    throw std::runtime_error("images and modules are not offered on a Lockstep that was built without LLVM");
}

// `text` follows image_begin. Any change of white space is harmless.
DeviceCode read_own_image(const Toolchain& toolchain, std::string_view text) {
  const size_t brace = text.find(" {"), end = text.find('}');
  const Refused damaged(Outcome::invalid_image, "the image is damaged or cut short. Compile it again");
  if (end == std::string::npos || brace > end) throw Refused(damaged);
  if (const std::string maker(text.substr(0, brace)); maker != maker_of_images(toolchain)) {
    throw Refused(Outcome::foreign_image,
                  "the image is for " + maker + ", and this is " + maker_of_images(toolchain) + ". Compile it again");
  }
  const std::string_view digits = text.substr(brace + 2, end - brace - 2);
  const Words fields = unseal(filtered({"base64", "--decode", "--ignore-garbage"}, digits).value_or(""));
  if (fields.size() != 2) throw Refused(damaged);
  return {fields[0], requests::unpack(fields[1])};
}

DeviceCode read_ptx(const Toolchain& toolchain, const KernelOptions& kernels, std::string_view text) {
  const TemporaryFolder folder;
  Compilation compilation = module_compilation(toolchain, kernels);
  const Side device = lone_device_side(toolchain, compilation, folder);
  compilation.source = folder.file("module.ptx");
  write_file(compilation.source, text.substr(0, text.find('\0')));
  try {
    compile_ptx(toolchain, compilation, device);
  } catch (const CommandFailed&) {
    throw Refused(Outcome::invalid_ptx, "the PTX could not be compiled");
  }
  return {read_file(device.module), lasting_flags(kernels)};
}

std::vector<DeviceCode> read_objects(std::string_view bytes) {
  const TemporaryFolder folder;
  const std::string file = folder.file("input"), section = folder.file("section");
  write_file(file, bytes);
  const bool is_archive = starts_with(bytes, "!<arch>");
  size_t extracted = 0;
  std::vector<DeviceCode> parts;
  for (const std::string& object : is_archive ? extract_members(file, folder, extracted) : Words{file}) {
    std::filesystem::remove(section);
    run_into({"objcopy", "--dump-section", marks::device_section + ("=" + section), object, folder.file("rest.o")},
             folder.file("log"));
    if (std::filesystem::exists(section)) parts.push_back({read_file(section), {}});
  }
  if (parts.empty() && !is_archive)
    throw Refused(Outcome::invalid_image,
                  "the object has no device code to link. Compile it with -dc, without --check");
  return parts;
}

bool is_cubin(std::string_view bytes) {
  return starts_with(bytes, ELFMAG) && bytes.size() >= sizeof(Elf64_Ehdr) &&
         static_cast<unsigned char>(bytes[offsetof(Elf64_Ehdr, e_machine)]) == EM_CUDA;
}

}  // namespace

KernelOptions with_flags(KernelOptions kernels, const Words& flags) {
  for (size_t i = 0; i < flags.size(); ++i) {
    if (!take_kernel_option(flags, i, kernels)) throw std::runtime_error("'" + flags[i] + "' is no flag for kernels");
  }
  return kernels;
}

Words lasting_flags(const KernelOptions& kernels) {
  Words flags{"-arch=sm_" + std::to_string(std::stoi(cuda_arch(kernels)) / 10)};
  if (!kernels.contract) flags += {"--fmad=false"};
  if (kernels.debug) flags += {"-G"};
  if (kernels.checks) flags += {"--check"};
  if (kernels.fast_atomics) flags += {"-munsafe-fp-atomics"};
  if (kernels.engine) flags += {kernels.engine == Engine::simd ? "--engine=simd" : "--engine=fibers"};
  return flags;
}

Compilation module_compilation(const Toolchain& toolchain, const KernelOptions& kernels) {
  Compilation compilation;
  compilation.host_compiler = toolchain.host_compiler;
  compilation.source = "/dev/null";
  compilation.flags = toolchain.host_flags + Words{"-fPIC"};
  if (kernels.debug) compilation.flags += {"-g"};
  compilation.kernels = kernels;
  return compilation;
}

Side lone_device_side(const Toolchain& toolchain, const Compilation& compilation, const TemporaryFolder& folder) {
  require_own_compiler(toolchain);
  return (toolchain.style == Style::host ? sides_for_host : sides_for_amdgpu)(toolchain, compilation, folder).device;
}

std::vector<DeviceCode> read_image(const Toolchain& toolchain, const KernelOptions& kernels, std::string_view image) {
  if (is_cubin(image)) {
    throw Refused(Outcome::foreign_image,
                  "the cubin has NVIDIA's machine code. Load PTX, or compile the source with lockstep-cc");
  }
  if (starts_with(image, ELFMAG) || starts_with(image, "!<arch>")) return read_objects(image);
  if (is_fat_binary(image)) return {read_ptx(toolchain, kernels, ptx_in_fat_binary(image))};
  if (const size_t begin = image.find(image_begin); begin != std::string::npos)
    return {read_own_image(toolchain, image.substr(begin + image_begin.size()))};
  if (image.find(".version") == std::string::npos)
    throw Refused(Outcome::invalid_image, "this is no image: PTX would begin with the directive '.version'");
  return {read_ptx(toolchain, kernels, image)};
}

JoinedCode join(const Toolchain& toolchain, const std::vector<DeviceCode>& parts, Closure closure,
                const TemporaryFolder& folder) {
  require_own_compiler(toolchain);
  if (parts.empty()) throw Refused(Outcome::invalid_image, "the inputs have no device code");
  Words options{"-lockstep-folder=" + folder.file("")}, flags;
  for (const DeviceCode& part : parts) {
    const std::string file = folder.file("part" + std::to_string(options.size()) + ".bc");
    write_file(file, part.bitcode);
    options += {"-lockstep-part=" + file};
    flags += part.flags;
  }
  if (closure != Closure::open) options += {"-lockstep-whole"};
  if (closure == Closure::for_loading && toolchain.style != Style::host) options += {"-lockstep-first-values"};
  run(Words{toolchain.own_compiler} + (toolchain.style == Style::host ? toolchain.device_flags : toolchain.own_flags) +
      pass_plugin_flags(toolchain.plugin_folder / "modules.so", options) +
      Words{"-c", "-emit-llvm", "-x", "c++", "/dev/null", "-o", folder.file("empty.bc")});
  return {folder.file("host.bc"), folder.file("joined.bc"), read_file(folder.file("symbols")), flags};
}

// People read PTX to learn a kernel's mangled name, so the head lists those.
std::string make_image(const Toolchain& toolchain, const std::vector<DeviceCode>& parts, Closure closure) {
  const TemporaryFolder folder;
  const JoinedCode joined = join(toolchain, parts, closure, folder);
  std::string text = "// Device code for Lockstep, as LLVM's IR in base64.\n.version 8.7\n.target sm_" +
                     std::to_string(std::stoi(cuda_arch(with_flags({}, joined.flags))) / 10) + "\n.address_size 64\n\n";
  for (const requests::Symbol& symbol : requests::unpack_symbols(joined.symbols))
    text += (symbol.space.empty() ? "// .visible .entry " : "// .global ") + symbol.name + '\n';
  const std::optional<std::string> digits =
      filtered({"base64"}, seal({read_file(joined.device), requests::pack(joined.flags)}));
  if (!digits) throw std::runtime_error("'base64' failed; images need it, from coreutils");
  text.append("\n").append(image_begin).append(maker_of_images(toolchain) + " {\n" + *digits + "}\n");
  return text.append(requests::image_end) + '\n';
}

std::string link_images(const Toolchain& toolchain, const KernelOptions& kernels, const Words& images) {
  std::vector<DeviceCode> parts;
  for (const std::string& image : images) {
    for (DeviceCode& part : read_image(toolchain, with_flags(kernels, {"-rdc=true"}), image))
      parts.push_back(std::move(part));
  }
  return make_image(toolchain, parts, Closure::whole);
}

std::string compile_to_image(const Toolchain& toolchain, const Compilation& compilation, Closure closure) {
  std::string image;
  compile_as_cccl_needs(toolchain, compilation, [&](const Toolchain&, Compilation attempt) {
    const TemporaryFolder folder;
    attempt.flags += {"-fPIC"};
    const Side device = lone_device_side(toolchain, attempt, folder);
    const CompilerOutcome outcome = compile_side(toolchain, attempt, device, attempt.dependency_flags, device.module);
    if (needs_newer_standard(attempt.flags, outcome)) throw StandardTooOld();
    require_target_for_cccl(attempt.kernels, outcome);
    pass_on(toolchain, outcome);
    image = make_image(toolchain, {{read_file(device.module), lasting_flags(attempt.kernels)}}, closure);
  });
  return image;
}

}  // namespace lockstep::detail::driver
