// Which copy of Thrust, CUB and libcu++ a file gets.
#pragma once

#include "toolchain.hpp"

namespace lockstep::detail::driver {

// Whether the install was built with a copy, and that is still there.
bool has_cccl(const Toolchain& toolchain);

// Whether that copy is of version 3 or later, by the test that cuda_runtime_api.h makes.
bool has_cccl_3(const Toolchain& toolchain);

// Flags for the install's copy, to go after the user's. There are none if those name a copy themselves.
Words cccl_flags(const Toolchain& toolchain, const Words& user_flags);

}  // namespace lockstep::detail::driver
