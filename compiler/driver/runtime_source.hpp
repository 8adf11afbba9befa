// Compiles the source that a program gives to NVRTC.
#pragma once

#include "compile.hpp"

namespace lockstep::detail::driver {

// Takes the fields of requests::Source, and gives those of requests::Compiled. `key` tells this request from others.
Words compile_runtime_source(const Toolchain& toolchain, const KernelOptions& program, const Words& source,
                             const Words& key);

}  // namespace lockstep::detail::driver
