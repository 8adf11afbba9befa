// The hip backend's pipeline for CUDA source, through Lockstep's own front end and passes.
#pragma once

#include "compile.hpp"

namespace lockstep::detail::driver {

void compile_for_amdgpu(const Toolchain& toolchain, const Compilation& compilation);

// Makes one object, which holds the code of all the device's modules that -rdc has left in these objects.
void link_for_amdgpu(const Toolchain& toolchain, const KernelOptions& kernels, const Words& objects,
                     const std::string& output);

}  // namespace lockstep::detail::driver
