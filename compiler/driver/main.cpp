// lockstep-cc: builds CUDA and HIP sources for the backend of the install that it belongs to.
#include <iostream>

#include "compiler/other_toolkits.hpp"
#include "cursor.hpp"
#include "modes.hpp"
#include "options_files.hpp"
#include "recording.hpp"
#include "stand_in.hpp"

namespace {

using namespace lockstep::detail::driver;

constexpr const char* usage = R"(Usage: lockstep-cc [FLAGS] FILE...
Builds .cu, .hip, .cpp, .c, .o and .a files for this install's backend, with nvcc's flags.

  -o FILE                     the output
  -c, -E                      compile only; preprocess only
  -ptx, -cubin, -fatbin       write an image of the kernels, for a program to load as it runs
  -run, -run-args A,B         run the program once it is built, with these arguments
  -shared, -lib               make a shared or a static library
  -dc, -rdc=true, -fgpu-rdc   let device code be used from other files
  -dlink                      link such device code into an object, for another linker
  --options-file FILE, @FILE  read flags from a file
  -x cu|hip|c++|c             the language of the sources
  -std=c++17, -O2, -g, -w     as for a C++ compiler
  -I, -isystem, -include, -D, -U, -L, -l
  -M, -MM, -MD, -MMD          write the dependencies for make; with -MP, -MF and -MT
  -G                          build kernels for a debugger
  --fmad=false                never fuse a * b + c, which gives the same bits on every backend
  --default-stream per-thread give each host thread its own default stream
  --check                     find bad accesses, races and divergent barriers as it runs (omp backend)
  --record                    write each launch's results to the file named by LOCKSTEP_RECORD; compile and link with it
  --print-record-flags        print what another linker needs for --record
  --engine=simd|fibers        what runs kernels (omp backend)
  --vectorise-at=build|launch when kernels are vectorised; by default a file of many templates waits (omp backend)
  --explain                   say how each kernel was vectorised, or why not (omp backend)
  --as=a100|h100|mi250x       give the CPU device that GPU's properties, limits and lanes (omp backend)
  -march=x86-64-v3            the instruction set; by default kernels take the building machine's (omp backend)
  -arch, -gencode             NVIDIA targets; on other backends, the value of __CUDA_ARCH__
  --offload-arch=gfx90a       AMD targets (hip backend)
  -munsafe-fp-atomics         fast floating-point atomics (hip backend)
  -Xcompiler, -Xlinker FLAGS  flags for the C++ compiler or the linker; -f, -W and -m flags need no prefix
  -ccbin COMPILER             the C++ compiler
  -v                          print the commands
  --version, --help
)";

// Their headers and libraries would come before the system's, which hold HIP's.
void forget_other_toolkits(const Toolchain& toolchain) {
  for (const char* variable : {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    const auto kept = lockstep::detail::without_other_toolkits(variable, toolchain.toolkit);
    if (kept) kept->empty() ? unsetenv(variable) : setenv(variable, kept->c_str(), 1);
  }
}

void dispatch(const Words& arguments, bool is_named_nvcc) {
  auto given = [&](const char* flag) { return has_own_flag(arguments, {flag}); };
  const Toolchain toolchain = load_toolchain();
  forget_other_toolkits(toolchain);
  const bool stands_in = toolchain.style != Style::nvcc;
  if (!arguments.empty() && arguments.front() == "--wrap") {
    wrap(toolchain, Words(arguments.begin() + 1, arguments.end()));
  } else if (!arguments.empty() && arguments.front() == "--answer") {
    answer(toolchain, Words(arguments.begin() + 1, arguments.end()));
  } else if (given("-h")) {
    std::cout << usage;
    stands_in ? describe_nvcc_flags() : void(std::cout << "\nEvery other flag of nvcc works too.\n");
  } else if (given("-V") && stands_in && is_named_nvcc) {
    describe_nvcc_version(toolchain, true);
  } else if (given("-V")) {
    std::cout << "lockstep-cc " << toolchain.version << ", backend " << toolchain.backend << '\n';
    if (stands_in) describe_nvcc_version(toolchain, false);
    std::cout.flush();
    run({toolchain.device_compiler, "--version"});
  } else if (given("--print-record-flags")) {
    for (const std::string& flag : recorder_link_flags(toolchain) + toolchain.link_flags) {
      std::cout << (flag.find_first_of(" '") == std::string::npos ? flag : '"' + flag + '"') << ' ';
    }
    std::cout << '\n';
  } else {
    build(toolchain, expand_options_files(stands_in ? with_flags_of_environment(arguments) : arguments));
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    // The toolkit's nvcc is a script, which puts --nvcc first.
    const bool is_from_script = argc > 1 && std::string_view(argv[1]) == "--nvcc";
    dispatch(Words(argv + (is_from_script ? 2 : 1), argv + argc), is_from_script || ends_with(argv[0], "nvcc"));
    return 0;
  } catch (const CommandFailed& failure) {
    return failure.status;
  } catch (const std::exception& error) {
    std::cerr << "lockstep-cc: error: " << error.what() << '\n';
  }
  return 1;
}
