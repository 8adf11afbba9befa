// Joins objects into a program or a library, on hip and omp.
#pragma once

#include "options.hpp"

namespace lockstep::detail::driver {

// Gives the files of an archive's members. `extracted` counts those that `folder` holds.
Words extract_members(const std::string& archive, const TemporaryFolder& folder, size_t& extracted);

// `inputs` are objects, libraries and the flags among them. Carries out a goal of executable, library or device_link.
void link(const Toolchain& toolchain, const Options& options, const Words& given, const TemporaryFolder& folder);

}  // namespace lockstep::detail::driver
