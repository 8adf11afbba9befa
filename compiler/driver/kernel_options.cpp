// The flags about kernels, which a C++ compiler would not know.
#include <charconv>

#include "cursor.hpp"
#include "options.hpp"
#include "rehearsal.hpp"

namespace lockstep::detail::driver {
namespace {

// Those that tune or report on an NVIDIA GPU's code, or on how it is made. Other backends lose nothing without them.
bool take_tuning_flag(Cursor& cursor) {
  const bool counts_threads = cursor.begins_with("-t") && !cursor.value.empty() &&
                              cursor.value.find_first_not_of("0123456789") == std::string::npos;
  return counts_threads || cursor.is_treated_as(NvccFlag::tuning);
}

// In a list such as arch=compute_70,code=sm_80, the source is compiled for the first.
bool take_architecture(Cursor& cursor, KernelOptions& kernels) {
  if (!cursor.with_value({"-arch", "-gencode"})) return false;
  const std::string& value = cursor.value;
  if (contains({"native", "all", "all-major"}, value)) return true;
  const size_t start = value.find("arch=") == std::string::npos ? 0 : value.find("arch=") + 5;
  int capability = 0;
  for (const std::string_view prefix : {"compute_", "sm_", "lto_"}) {
    if (!starts_with(value.substr(start), prefix)) continue;
    std::from_chars(&value[start + prefix.size()], value.data() + value.size(), capability);
  }
  if (capability < 10 || capability > 999) {
    throw std::runtime_error("'" + value + "' names no NVIDIA target, such as sm_80; '--offload-arch' takes AMD's");
  }
  kernels.capabilities.insert(capability);
  return true;
}

}  // namespace

std::string cuda_arch(const KernelOptions& kernels) {
  const int own = kernels.gpu != nullptr ? kernels.gpu->cuda_arch : 80;
  auto chosen = kernels.capabilities.upper_bound(own);
  if (chosen != kernels.capabilities.begin()) --chosen;
  return std::to_string(10 * (kernels.capabilities.empty() ? own : *chosen));
}

bool take_kernel_option(const Words& arguments, size_t& index, KernelOptions& kernels) {
  const size_t first = index;
  Cursor cursor(arguments, index);
  if (cursor.with_value({"-fmad"})) {
    kernels.contract = cursor.boolean();
  } else if (cursor.flag({"-G"})) {
    kernels.debug = true;
  } else if (cursor.with_value({"--engine"})) {
    if (cursor.value != "simd" && cursor.value != "fibers") {
      throw std::runtime_error("'--engine' takes simd or fibers, not '" + cursor.value + "'");
    }
    kernels.engine = cursor.value == "simd" ? Engine::simd : Engine::fibers;
  } else if (cursor.with_value({"--vectorise-at"})) {
    if (cursor.value != "build" && cursor.value != "launch") {
      throw std::runtime_error("'--vectorise-at' takes build or launch, not '" + cursor.value + "'");
    }
    kernels.postpones = cursor.value == "launch";
  } else if (cursor.with_value({"-default-stream", "-fgpu-default-stream"})) {
    if (!contains({"legacy", "null", "per-thread"}, cursor.value)) {
      throw std::runtime_error("'--default-stream' takes legacy or per-thread, not '" + cursor.value + "'");
    }
    kernels.per_thread_stream = cursor.value == "per-thread";
  } else if (cursor.with_value({"--as"})) {
    choose_gpu(cursor.value, kernels);
  } else if (cursor.with_value({"--rocm-path", "--hip-path"})) {
    return true;  // An install keeps the ROCm that it was built for.
  } else if (cursor.flag({"--check"})) {
    kernels.checks = true;
  } else if (cursor.flag({"--record"})) {
    kernels.records = true;
  } else if (cursor.flag({"--rocm-compiler"})) {
    kernels.rocm_compiler = true;
  } else if (cursor.flag({"--explain"})) {
    kernels.explain = true;
  } else if (cursor.with_value({"--offload-arch", "--amdgpu-target"})) {
    for (const std::string& target : split(cursor.value, ","))
      kernels.amd_architectures += {"--offload-arch=" + target};
  } else if (cursor.with_value({"-rdc"})) {
    kernels.relocatable = cursor.boolean();
  } else if (cursor.flag({"-fgpu-rdc", "-fno-gpu-rdc"})) {
    kernels.relocatable = cursor.flag({"-fgpu-rdc"});
  } else if (cursor.flag({"-munsafe-fp-atomics", "-mno-unsafe-fp-atomics"})) {
    kernels.fast_atomics = cursor.flag({"-munsafe-fp-atomics"});
  } else if (take_architecture(cursor, kernels) || take_tuning_flag(cursor) ||
             cursor.flag({"-forward-unknown-to-host-compiler", "-forward-unknown-to-host-linker"})) {
    kernels.nvcc_flags.insert(kernels.nvcc_flags.end(), &arguments[first], &arguments[index] + 1);
  } else {
    return false;
  }
  return true;
}

}  // namespace lockstep::detail::driver
