#include "stand_in.hpp"

#include <algorithm>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "cccl.hpp"
#include "compiler/requests.hpp"
#include "cursor.hpp"

namespace lockstep::detail::driver {
namespace {

std::string linker_for(const Toolchain& toolchain, const Words& arguments) {
  std::string linker = toolchain.host_compiler;
  for (size_t i = 0; i < arguments.size(); ++i) {
    Cursor cursor(arguments, i);
    if (cursor.with_value({"-ccbin"})) linker = host_compiler_at(cursor.value);
  }
  return linker;
}

}  // namespace

// The release is that of the backend's CUDART_VERSION. Builds count the lines, and the words in them, and take the
// first number for the release.
void describe_nvcc_version(const Toolchain& toolchain, bool is_named_nvcc) {
  const std::string release = has_cccl_3(toolchain) ? "13.0" : "12.8";
  const std::string tools = "Cuda compilation tools, release " + release + ", V" + release + ".0\n";
  if (!is_named_nvcc) return void(std::cout << "It stands in for nvcc: NVIDIA (R) Cuda compiler driver\n" << tools);
  std::cout << "nvcc: NVIDIA (R) Cuda compiler driver, for which lockstep-cc stands in\n"
            << "This is Lockstep, which is no product of NVIDIA's\n"
            << "Built for the " << toolchain.backend << " backend\n"
            << tools << "Build cuda_" << release << ".r" << release << "/lockstep." << toolchain.version << '\n';
}

bool list_targets(const Words& arguments) {
  const bool sources = has_own_flag(arguments, {"-arch-ls"}), codes = has_own_flag(arguments, {"-code-ls"});
  if (!sources && !codes) return false;
  for (const int capability : requests::capabilities) {
    if (sources && codes) std::cout << "arch=compute_" << capability << ",code=";
    std::cout << (codes ? "sm_" : "compute_") << capability << '\n';
  }
  return true;
}

void describe_nvcc_flags() {
  std::cout << "\nThe targets of --gpu-architecture:\n";
  for (const int capability : requests::capabilities) {
    std::cout << "  'compute_" << capability << "','sm_" << capability << "'\n";
  }
  list_nvcc_flags(std::cout);
}

void describe_toolkit(const Toolchain& toolchain, const Words& arguments) {
  const std::string linker = linker_for(toolchain, arguments);
  const std::string top = toolchain.toolkit;
  std::ostringstream libraries;
  libraries << std::quoted("-L" + top + "/lib");
  std::cerr << "#$ _HERE_=" << top << "/bin\n#$ TOP=" << top << "\n#$ INCLUDES=" << std::quoted("-I" + top + "/include")
            << "\n#$ LIBRARIES=" << libraries.str() << "\n#$ by default, -arch compute_80\n#$ " << std::quoted(linker)
            << ' ' << libraries.str() << " -lcudadevrt -lcudart_static\n";
}

// CMake takes the toolkit's folder from the first command of a linker that it sees. Under -v the C++ compiler would
// print that without quotes, and CMake would cut the folder at a space.
void describe_link(const Toolchain& toolchain, const Words& arguments, const Words& libraries) {
  const auto has_space = [](const std::string& flag) { return flag.find(' ') != std::string::npos; };
  if (std::none_of(libraries.begin(), libraries.end(), has_space)) return;
  run(Words{linker_for(toolchain, arguments), "-###"} + libraries + Words{"-lcudadevrt", "-lcudart_static"});
}

Words with_flags_of_environment(const Words& arguments) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string(value != nullptr ? value : "");
  };
  const std::string compiler = variable("NVCC_CCBIN");
  return (compiler.empty() ? Words{} : Words{"-ccbin", compiler}) + split(variable("NVCC_PREPEND_FLAGS"), " \t\n") +
         arguments + split(variable("NVCC_APPEND_FLAGS"), " \t\n");
}

}  // namespace lockstep::detail::driver
