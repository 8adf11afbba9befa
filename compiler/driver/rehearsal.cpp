#include "rehearsal.hpp"

#include <stdexcept>

namespace lockstep::detail::driver {

void refuse_rehearsal_on_gpus(const Toolchain& toolchain, const Words& arguments) {
  const auto is_flag = [](const std::string& word) { return word == "--as" || starts_with(word, "--as="); };
  if (toolchain.style == Style::host || std::none_of(arguments.begin(), arguments.end(), is_flag)) return;
  throw std::runtime_error("'--as' makes a CPU stand in for a GPU, so it needs -DBACKEND=omp; this is the " +
                           toolchain.backend + " backend");
}

void choose_gpu(const std::string& key, KernelOptions& kernels) {
  const Gpu* gpu = find_gpu(key);
  if (gpu == nullptr) throw std::runtime_error("'--as' takes " + gpu_keys() + ", not '" + key + "'");
  if (kernels.gpu != nullptr && kernels.gpu != gpu) {
    throw std::runtime_error(std::string("'--as' names both ") + kernels.gpu->key + " and " + key +
                             "; a program has one device");
  }
  kernels.gpu = gpu;
}

Words rehearsal_macros(const KernelOptions& kernels, bool is_hip) {
  const Gpu* gpu = kernels.gpu;
  if (gpu == nullptr) return {};
  Words macros{std::string("-D__LOCKSTEP_AS__=\"") + gpu->key + '"'};
  if (gpu->amd_target == nullptr) return macros;
  macros += {std::string("-D__LOCKSTEP_AMD_TARGET__=\"") + gpu->amd_target + '"',
             "-D__LOCKSTEP_AMD_LANES__=" + std::to_string(gpu->lanes)};
  if (is_hip) macros += {"-D__LOCKSTEP_WAVEFRONT_SOURCE__"};
  return macros;
}

std::string compile_choice(const Toolchain& toolchain, const KernelOptions& kernels, const std::string& compiler,
                           const TemporaryFolder& folder) {
  std::string object = folder.file("rehearsal.o");
  run(Words{compiler} + toolchain.header_flags + rehearsal_macros(kernels) +
      Words{"-include", "lockstep/backend/rehearsal.h", "-fPIC", "-c", "-x", "c++", "/dev/null", "-o", object});
  return object;
}

}  // namespace lockstep::detail::driver
