// Compiles one .cu file to an object, in each of the three styles.
#pragma once

#include <algorithm>
#include <set>

#include "compiler/gpus.hpp"
#include "toolchain.hpp"

namespace lockstep::detail::driver {

enum class Engine { simd, fibers };

// What a command line says about kernels.
struct KernelOptions {
  bool contract = true;            // --fmad
  bool debug = false;              // -G
  bool relocatable = false;        // -rdc
  bool fast_atomics = false;       // -munsafe-fp-atomics
  bool per_thread_stream = false;  // --default-stream
  std::optional<Engine> engine;
  std::optional<bool> postpones;  // --vectorise-at
  bool rocm_compiler = false;     // --rocm-compiler
  bool explain = false;
  bool checks = false;              // --check
  bool records = false;             // --record
  bool defaults_to_device = false;  // NVRTC's -default-device
  const Gpu* gpu = nullptr;         // --as
  std::set<int> capabilities;       // 80 for -arch=sm_80.
  Words amd_architectures;          // --offload-arch=...
  Words nvcc_flags;                 // What only nvcc acts on.
};

struct Compilation {
  std::string host_compiler;
  std::string source;
  std::string output;
  bool preprocess_only = false;
  bool is_hip = false;     // By its name or by -x. Other files may show it by what they include.
  Words flags;             // As g++ spells them.
  Words dependency_flags;  // -MD and its kin, with -MF and -MT given.
  KernelOptions kernels;
};

void compile_with_nvcc(const Toolchain& toolchain, const Compilation& compilation);
void compile_with_clang_hip(const Toolchain& toolchain, const Compilation& compilation);
void compile_for_host(const Toolchain& toolchain, const Compilation& compilation);

inline void compile_kernels(const Toolchain& toolchain, const Compilation& compilation) {
  switch (toolchain.style) {
    case Style::nvcc: return compile_with_nvcc(toolchain, compilation);
    case Style::clang_hip: return compile_with_clang_hip(toolchain, compilation);
    case Style::host: return compile_for_host(toolchain, compilation);
  }
}

inline Words stream_macros(const KernelOptions& kernels) {
  return kernels.per_thread_stream ? Words{"-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"} : Words{};
}

// nvcc optimises kernels unless it is given -G, and compiles C++17. These go first, so that the user's flags win.
inline Words nvcc_defaults(const Compilation& compilation) {
  return Words{"-std=gnu++17", compilation.kernels.debug ? "-O0" : "-O3"} + stream_macros(compilation.kernels);
}

// Without -O, nvcc leaves host code unoptimised, and so a signed overflow there wraps. Programs rely on that unawares.
inline bool host_overflow_wraps(const Compilation& compilation) {
  return std::none_of(compilation.flags.begin(), compilation.flags.end(), [](const std::string& flag) {
    return starts_with(flag, "-O") || starts_with(flag, "-fsanitize=") || flag == "-ftrapv" || flag == "-fno-wrapv";
  });
}

// A lane may shuffle a variable that only another has set. clang would take that to mean that every lane has set it.
inline Words allow_unset_arguments() { return {"-Xclang", "-no-enable-noundef-analysis"}; }

inline const Words& amd_targets(const Toolchain& toolchain, const KernelOptions& kernels) {
  return kernels.amd_architectures.empty() ? toolchain.architecture_flags : kernels.amd_architectures;
}

// The value of __CUDA_ARCH__ on hip and omp. Of several targets it is the one that the GPU of --as would run, or else
// one of capability 8.0.
std::string cuda_arch(const KernelOptions& kernels);

// nvcc's flags for this toolchain, to go before the user's.
Words nvcc_command(const Toolchain& toolchain, const Words& user_flags);

}  // namespace lockstep::detail::driver
