// Forces inline the device functions that must not be called as one shared copy, and those that call them.
//
// __activemask tells places apart by its return address, so a helper that uses it needs a copy at each call. And for a
// function with a body for each side, the linker might keep the copy of a .cpp file, which has only the host's.
#pragma once

#include "declarations.hpp"

namespace lockstep::detail::frontend {

void force_inlining(Source& source);

}  // namespace lockstep::detail::frontend
