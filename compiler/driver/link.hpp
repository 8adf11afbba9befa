// Joins objects into a program or a library, on hip and omp.
#pragma once

#include "options.hpp"

namespace lockstep::detail::driver {

// `inputs` are objects, libraries and the flags among them. Carries out a goal of executable, library or device_link.
void link(const Toolchain& toolchain, const Options& options, const Words& given, const TemporaryFolder& folder);

}  // namespace lockstep::detail::driver
