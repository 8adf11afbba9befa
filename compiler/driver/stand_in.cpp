#include "stand_in.hpp"

#include <iomanip>
#include <iostream>
#include <sstream>

#include "cccl.hpp"
#include "cursor.hpp"

namespace lockstep::detail::driver {

// The release is that of the backend's CUDART_VERSION.
void describe_nvcc_version(const Toolchain& toolchain) {
  const std::string release = has_cccl_3(toolchain) ? "13.0" : "12.8";
  std::cout << "It stands in for nvcc: NVIDIA (R) Cuda compiler driver, release " << release << ", V" << release
            << ".0\n";
}

void describe_toolkit(const Toolchain& toolchain, const Words& arguments) {
  std::string linker = toolchain.host_compiler;
  for (size_t i = 0; i < arguments.size(); ++i) {
    Cursor cursor(arguments, i);
    if (cursor.with_value({"-ccbin", "--compiler-bindir"})) linker = host_compiler_at(cursor.value);
  }
  const std::string top = toolchain.toolkit;
  std::ostringstream libraries;
  libraries << std::quoted("-L" + top + "/lib");
  std::cerr << "#$ TOP=" << top << "\n#$ INCLUDES=" << std::quoted("-I" + top + "/include")
            << "\n#$ LIBRARIES=" << libraries.str() << "\n#$ by default, -arch compute_80\n#$ " << std::quoted(linker)
            << ' ' << libraries.str() << " -lcudadevrt -lcudart_static\n";
}

}  // namespace lockstep::detail::driver
