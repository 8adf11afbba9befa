// What NVRTC asks of the front end beyond what nvcc does.
#pragma once

#include "side.hpp"

namespace lockstep::detail::frontend {

// -default-device: gives the device those of the program's functions and variables that have no qualifier.
void give_unqualified_to_device(const Declarations& declarations);

// The symbol that each name expression stands for, a line for each. See marks::name_expression.
std::string lower_names(const File& file);

}  // namespace lockstep::detail::frontend
