// Finds warp operations that lock step cannot serve.
#pragma once

#include "shapes.hpp"

namespace lockstep::detail::simd {

// Why the lanes of a warp may have to meet at a warp operation from different places in the code, if they may.
std::optional<std::string> find_split_warp_operation(const Shapes& shapes);

}  // namespace lockstep::detail::simd
