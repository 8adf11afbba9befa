// The steps of the omp backend's pipeline, for modules.
#pragma once

#include "sides.hpp"

namespace lockstep::detail::driver {

Sides sides_for_host(const Toolchain& toolchain, const Compilation& compilation, const TemporaryFolder& folder);

// Makes the compilation's output of the two sides' files of IR.
void lower_for_host(const Toolchain& toolchain, const Compilation& compilation, const std::string& host,
                    const std::string& device);

// The compiler's macros for the kernels' instruction set, which may be that of the running machine.
std::string instruction_set_macros(const Toolchain& toolchain, const Words& flags);

// Makes an object of the postponed kernel in the compilation's source, for a block whose size is given as x,y,z.
void resume_for_host(const Toolchain& toolchain, const Compilation& compilation, const std::string& block);

}  // namespace lockstep::detail::driver
