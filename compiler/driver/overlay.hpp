// Makes clang find files under names that they do not have.
#pragma once

#include <map>

#include "system.hpp"

namespace lockstep::detail::driver {

// `files` gives the real file for each name. Messages and #include keep the names.
Words overlay_flags(const std::map<std::string, std::string>& files, const TemporaryFolder& folder);

}  // namespace lockstep::detail::driver
