// NVIDIA's own fat binaries, of which only the PTX is of use here.
#pragma once

#include "system.hpp"

namespace lockstep::detail::driver {

bool is_fat_binary(std::string_view bytes);

// The PTX for the newest target up to capability 8.0, or else for the oldest. Throws Refused if there is none.
std::string ptx_in_fat_binary(std::string_view bytes);

}  // namespace lockstep::detail::driver
