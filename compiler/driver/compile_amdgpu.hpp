// The hip backend's pipeline for CUDA source, through Lockstep's own front end and passes.
#pragma once

#include "sides.hpp"

namespace lockstep::detail::driver {

void compile_for_amdgpu(const Toolchain& toolchain, const Compilation& compilation);

Sides sides_for_amdgpu(const Toolchain& toolchain, const Compilation& compilation, const TemporaryFolder& folder);

// Compiles the modules that the plugin's options `inputs` name for each GPU, and gives the file of their bundle.
std::string make_bundle(const Toolchain& toolchain, const KernelOptions& kernels, const Words& inputs,
                        const Words& flags, const TemporaryFolder& folder);

// Makes one object, which holds the code of all the device's modules that -rdc has left in these objects.
void link_for_amdgpu(const Toolchain& toolchain, const KernelOptions& kernels, const Words& objects,
                     const std::string& output);

}  // namespace lockstep::detail::driver
