// The cache on disk of what has been compiled for running programs.
#pragma once

#include <functional>

#include "toolchain.hpp"

namespace lockstep::detail::driver {

// What `make` gave for this key and this compiler before, or else gives now. Any number of processes on any number of
// machines may share the cache, and a cache that cannot be read or written only costs time.
Words cached(const Toolchain& toolchain, const Words& key, const std::function<Words()>& make);

}  // namespace lockstep::detail::driver
