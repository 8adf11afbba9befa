// --as: builds a program whose CPU device stands in for one GPU.
#pragma once

#include "compile.hpp"

namespace lockstep::detail::driver {

// Throws if the flag is among the arguments and the backend is not omp.
void refuse_rehearsal_on_gpus(const Toolchain& toolchain, const Words& arguments);

// Throws if `key` names no GPU, or another than an earlier flag did.
void choose_gpu(const std::string& key, KernelOptions& kernels);

// What tells the headers of the choice, if there is one.
Words rehearsal_macros(const KernelOptions& kernels, bool is_hip = false);

// Makes an object that carries the choice into a program whose other objects may lack it.
std::string compile_choice(const Toolchain& toolchain, const KernelOptions& kernels, const std::string& compiler,
                           const TemporaryFolder& folder);

}  // namespace lockstep::detail::driver
