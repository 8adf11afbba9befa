// clang compiles the file to IR once for each side. It then runs once for each GPU, and once to make the host's object,
// which holds the GPUs' code as ROCm's own compiler would leave it.
#include "compile_amdgpu.hpp"

#include "cccl.hpp"
#include "compiler/marks.hpp"
#include "cursor.hpp"
#include "flags_macro.hpp"
#include "host_compiler.hpp"
#include "not_offered.hpp"
#include "sides.hpp"

namespace lockstep::detail::driver {
namespace {

Words plugin_flags(const Toolchain& toolchain, const Words& options) {
  return pass_plugin_flags(toolchain.plugin_folder / "amdgpu.so", options);
}

// ROCm's device libraries, and the files that set their switches. Releases differ in which switches they have.
Words rocm_options(const Toolchain& toolchain, const std::string& processor) {
  Words options;
  for (const std::string& name :
       Words{"ocml", "ockl", "oclc_isa_version_" + processor.substr(3),
             "oclc_abi_version_" + toolchain.code_object_version + "00",
             starts_with(processor, "gfx9") ? "oclc_wavefrontsize64_on" : "oclc_wavefrontsize64_off",
             "oclc_correctly_rounded_sqrt_on", "oclc_daz_opt_off", "oclc_finite_only_off", "oclc_unsafe_math_off"}) {
    const std::string file = toolchain.rocm_bitcode_folder / (name + ".bc");
    if (std::filesystem::exists(file)) {
      options += {"-lockstep-rocm=" + file};
    } else if (starts_with(name, "oclc_isa")) {
      throw std::runtime_error("this ROCm has no device library for '" + processor +
                               "'; name another with --offload-arch");
    }
  }
  return options;
}

// `target` may have features, as in gfx90a:xnack+.
std::string make_code_object(const Toolchain& toolchain, const KernelOptions& kernels, const std::string& target,
                             const Words& inputs, const Words& flags, const TemporaryFolder& folder) {
  if (!starts_with(target, "gfx"))
    throw std::runtime_error("'--offload-arch' takes a name such as gfx90a, not '" + target + "'");
  Words options = inputs + rocm_options(toolchain, split(target, ":").front());
  if (kernels.contract) options += {"-lockstep-contract"};
  if (kernels.explain) options += {"-lockstep-explain"};
  if (kernels.fast_atomics) options += {"-lockstep-fast-atomics"};
  if (kernels.debug || contains(kernels.nvcc_flags, "-lineinfo") ||
      contains(kernels.nvcc_flags, "--generate-line-info"))
    options += {"-lockstep-lines"};
  const std::string object = folder.file("device.o"), linked = folder.file("device.so");
  const CompilerOutcome outcome = try_compiler(
      Words{toolchain.own_compiler, "--target=amdgcn-amd-amdhsa", "-mcpu=" + target,
            "-mcode-object-version=" + toolchain.code_object_version,
            "-D__LOCKSTEP_CODE_OBJECT__=" + toolchain.code_object_version, "-include",
            toolchain.hip_frontend_folder / "library/library.hpp"} +
      split(
          "-nogpulib -nostdinc -std=c++17 -O3 -fno-exceptions -fconvergent-functions -fno-math-errno -ffp-contract=on "
          "-fno-strict-aliasing -Wno-pass-failed -c -x c++ /dev/null",
          " ") +
      flags + plugin_flags(toolchain, options) + Words{"-o", object});
  require_target_for_cccl(kernels, outcome);
  pass_on(toolchain, outcome);
  run({toolchain.amd_linker, "-shared", "--no-undefined", object, "-o", linked});
  return read_file(linked);
}

Words object_flags(const Toolchain& toolchain, const Words& options, const std::string& output) {
  return plugin_flags(toolchain, options) + Words{"-w",        "-include", toolchain.hip_frontend_folder / "object.hpp",
                                                  "-c",        "-x",       "c++",
                                                  "/dev/null", "-o",       output};
}

// Those that ask for a report from the GPU's compiler.
Words report_flags(const Words& flags) {
  Words kept;
  std::copy_if(flags.begin(), flags.end(), std::back_inserter(kept),
               [](const auto& flag) { return starts_with(flag, "-Rpass"); });
  return kept;
}

Words own_clang(const Toolchain& toolchain, const Compilation& compilation) {
  return Words{toolchain.own_compiler} + nvcc_defaults(compilation) + toolchain.own_flags + allow_unset_arguments();
}

Sides make_sides(const Toolchain& toolchain, const Compilation& compilation, const Words& given,
                 const TemporaryFolder& folder) {
  const KernelOptions& kernels = compilation.kernels;
  const Words clang = own_clang(toolchain, compilation);
  const Words flags = given + flags_for_sides(toolchain, given);
  Words headers = header_flags_for_sides(toolchain, compilation, "cuda_runtime.h") +
                  flags_macro(clang + amd_targets(toolchain, kernels) + contraction_flags(kernels) + given);
  headers += {"-D__LOCKSTEP_CUDA_ARCH__=" + cuda_arch(kernels)};
  if (contains(flags, "-fopenmp")) headers += {"-idirafter", toolchain.clang_openmp_headers};

  // The passes name a line in their errors, and drop the table afterwards.
  const Words for_gpu = split(
      "-D__LOCKSTEP_AMDGPU__ -O3 -gline-tables-only -fno-sanitize=all -fno-stack-protector -fno-math-errno "
      "-fno-profile-arcs -fno-test-coverage -Xclang -ffloat16-excess-precision=none",
      " ");
  return {host_side(compilation, clang + headers, flags, folder),
          device_side(compilation, clang + headers, flags + for_gpu, folder)};
}

void compile_for_gpus(const Toolchain& toolchain, const Compilation& compilation) {
  const KernelOptions& kernels = compilation.kernels;
  const TemporaryFolder folder;
  const Words given = flags_for_kernels(toolchain.own_compiler, compilation);
  const Words flags = given + flags_for_sides(toolchain, given);
  const auto [host, device] = make_sides(toolchain, compilation, given, folder);
  compile_sides(toolchain, compilation, host, device);
  if (compilation.preprocess_only) return;

  Words options{"-lockstep-host=" + host.module, "-lockstep-device=" + device.module};
  options += {kernels.relocatable
                  ? "-lockstep-relocatable"
                  : "-lockstep-image=" + make_bundle(toolchain, kernels, options, report_flags(flags), folder)};
  run_compiler(toolchain, own_clang(toolchain, compilation) + without_forced_headers(flags) +
                              (kernels.relocatable ? Words{"-D__CUDACC_RDC__"} : Words{}) +
                              object_flags(toolchain, options, compilation.output));
}

}  // namespace

// A bundle lists its code objects, each with an offset, a size and a name. The first is the host's, and empty.
std::string make_bundle(const Toolchain& toolchain, const KernelOptions& kernels, const Words& inputs,
                        const Words& flags, const TemporaryFolder& folder) {
  constexpr size_t page = 4096;
  const Words& targets = amd_targets(toolchain, kernels);
  std::string head = "__CLANG_OFFLOAD_BUNDLE__", objects;
  const auto add_number = [&](uint64_t number) { head.append(reinterpret_cast<const char*>(&number), sizeof number); };
  const auto add = [&](const std::string& name, const std::string& object) {
    for (const size_t number : {page + objects.size(), object.size(), name.size()}) add_number(number);
    head += name;
    objects += object + std::string(-object.size() % page, '\0');
  };
  add_number(1 + targets.size());
  add("host-x86_64-unknown-linux-gnu-", "");
  for (const std::string& flag : targets) {
    const std::string target = flag.substr(flag.find('=') + 1);
    add("hipv4-amdgcn-amd-amdhsa--" + target, make_code_object(toolchain, kernels, target, inputs, flags, folder));
  }
  if (head.size() > page) throw std::runtime_error("'--offload-arch' names too many targets for one file");
  head.resize(page);
  write_file(folder.file("bundle"), head + objects);
  return folder.file("bundle");
}

Sides sides_for_amdgpu(const Toolchain& toolchain, const Compilation& compilation, const TemporaryFolder& folder) {
  return make_sides(toolchain, compilation, flags_for_kernels(toolchain.own_compiler, compilation), folder);
}

void compile_for_amdgpu(const Toolchain& toolchain, const Compilation& compilation) {
  compile_as_cccl_needs(toolchain, compilation, compile_for_gpus);
}

void link_for_amdgpu(const Toolchain& toolchain, const KernelOptions& kernels, const Words& objects,
                     const std::string& output) {
  const TemporaryFolder folder;
  Words inputs;
  for (const std::string& object : objects) {
    const std::string module = folder.file(std::to_string(inputs.size()) + ".bc");
    run({"objcopy", "--dump-section", std::string(marks::device_section) + "=" + module, object,
         folder.file("rest.o")});
    inputs += {"-lockstep-device=" + module};
  }
  const std::string bundle = make_bundle(toolchain, kernels, inputs, {}, folder);
  run_compiler(toolchain, Words{toolchain.own_compiler, "-O1", "-fPIC", "-DLOCKSTEP_LINKED_IMAGE"} +
                              object_flags(toolchain, inputs + Words{"-lockstep-image=" + bundle}, output));
}

}  // namespace lockstep::detail::driver
