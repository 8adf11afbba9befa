// Which copy of Thrust, CUB and libcu++ a file gets on omp.
#pragma once

#include "toolchain.hpp"

namespace lockstep::detail::driver {

// Flags for the install's copy, to go after the user's. There are none if those name a copy themselves.
Words cccl_flags(const Toolchain& toolchain, const Words& user_flags);

}  // namespace lockstep::detail::driver
