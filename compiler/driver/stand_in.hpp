// What build systems ask of nvcc and read from its messages, so that they take lockstep-cc for it on hip and omp.
#pragma once

#include "options.hpp"

namespace lockstep::detail::driver {

// For --version, on standard output. Under the name nvcc, that is the whole answer.
void describe_nvcc_version(const Toolchain& toolchain, bool is_named_nvcc);

// For --list-gpu-arch and --list-gpu-code. False if neither is among the arguments.
bool list_targets(const Words& arguments);

// For --help, in which builds look for targets and flags.
void describe_nvcc_flags();

// For -v, on standard error: where the headers are, and how another linker gets the runtime.
void describe_toolkit(const Toolchain& toolchain, const Words& arguments);

// For -Xcompiler -v, on standard error: the host compiler's command for a link with these flags and CUDA's runtime.
void describe_link(const Toolchain& toolchain, const Words& arguments, const Words& libraries);

// The arguments, with those that nvcc takes from its environment.
Words with_flags_of_environment(const Words& arguments);

}  // namespace lockstep::detail::driver
