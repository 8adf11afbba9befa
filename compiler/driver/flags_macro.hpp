// Tells a file of kernels how it is compiled, for the result files of <lockstep/cases.hpp>.
#pragma once

#include "system.hpp"

namespace lockstep::detail::driver {

// Defines __LOCKSTEP_FLAGS__ as a string: the words of a compiler's command that can change the code, without its
// folders, files and warnings. A character that nvcc would not pass on is written as %XX.
Words flags_macro(const Words& command);

}  // namespace lockstep::detail::driver
