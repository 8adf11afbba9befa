// The flags about kernels, which a C++ compiler would not know.
#include <charconv>

#include "cursor.hpp"
#include "options.hpp"
#include "rehearsal.hpp"

namespace lockstep::detail::driver {
namespace {

// Those that tune or report on an NVIDIA GPU's code, or on how it is made. Other backends lose nothing without them.
bool take_tuning_flag(Cursor& cursor) {
  return cursor.with_value({"-code", "--gpu-code", "-keep-dir", "--keep-dir"}) ||
         cursor.flag({"-keep", "--keep", "-no-compress", "--no-compress", "-err-no", "--display-error-number"}) ||
         cursor.with_value({"-Xptxas", "--ptxas-options", "-Xnvlink", "--nvlink-options", "-Xcudafe", "-Xfatbin"}) ||
         cursor.with_value({"-ftz", "--ftz", "-prec-div", "--prec-div", "-prec-sqrt", "--prec-sqrt"}) ||
         cursor.with_value(
             {"-maxrregcount", "--maxrregcount", "-dopt", "--dopt", "-compress-mode", "--compress-mode"}) ||
         cursor.with_value({"-diag-suppress", "--diag-suppress", "-diag-warn", "--diag-warn"}) ||
         cursor.with_value({"-t", "--threads", "-split-compile", "--split-compile"}) ||
         cursor.with_value({"-cudart", "--cudart", "-cudadevrt", "--cudadevrt"}) ||
         cursor.flag({"-lineinfo", "--generate-line-info", "-src-in-ptx", "--source-in-ptx"}) ||
         cursor.flag({"-use_fast_math", "--use_fast_math", "-restrict", "--restrict", "-dlto", "--dlink-time-opt"}) ||
         cursor.flag(
             {"-extra-device-vectorization", "--extra-device-vectorization", "-res-usage", "--resource-usage"}) ||
         cursor.flag({"-extended-lambda", "--extended-lambda", "-expt-extended-lambda", "--expt-extended-lambda"}) ||
         cursor.flag({"-expt-relaxed-constexpr", "--expt-relaxed-constexpr"}) ||
         cursor.flag({"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets"}) ||
         cursor.flag({"-allow-unsupported-compiler", "--allow-unsupported-compiler"}) ||
         cursor.flag({"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler"}) ||
         cursor.flag({"-forward-unknown-to-host-linker", "--forward-unknown-to-host-linker"});
}

// In a list such as arch=compute_70,code=sm_80, the source is compiled for the first.
bool take_architecture(Cursor& cursor, KernelOptions& kernels) {
  if (!cursor.with_value({"-arch", "--gpu-architecture", "-gencode", "--generate-code"})) return false;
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
  if (cursor.with_value({"--fmad", "-fmad"})) {
    kernels.contract = cursor.boolean();
  } else if (cursor.flag({"-G", "--device-debug"})) {
    kernels.debug = true;
  } else if (cursor.with_value({"--engine"})) {
    if (cursor.value != "simd" && cursor.value != "fibers") {
      throw std::runtime_error("'--engine' takes simd or fibers, not '" + cursor.value + "'");
    }
    kernels.engine = cursor.value == "simd" ? Engine::simd : Engine::fibers;
  } else if (cursor.with_value({"-default-stream", "--default-stream", "-fgpu-default-stream"})) {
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
  } else if (cursor.with_value({"-rdc", "--relocatable-device-code"})) {
    kernels.relocatable = cursor.boolean();
  } else if (cursor.flag({"-fgpu-rdc", "-fno-gpu-rdc"})) {
    kernels.relocatable = cursor.flag({"-fgpu-rdc"});
  } else if (cursor.flag({"-munsafe-fp-atomics", "-mno-unsafe-fp-atomics"})) {
    kernels.fast_atomics = cursor.flag({"-munsafe-fp-atomics"});
  } else if (take_architecture(cursor, kernels) || take_tuning_flag(cursor)) {
    kernels.nvcc_flags.insert(kernels.nvcc_flags.end(), &arguments[first], &arguments[index] + 1);
  } else {
    return false;
  }
  return true;
}

}  // namespace lockstep::detail::driver
