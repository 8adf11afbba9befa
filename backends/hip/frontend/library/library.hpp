// What device code calls, written for an AMD GPU. lockstep-cc compiles this for each target, with no other header in
// reach. The passes then bring in a file's device side, in which each function here takes the place of any of its name.
// So whatever is only a helper is static.
#pragma once

#include "barriers.hpp"
#include "c_library.hpp"
#include "children.hpp"
#include "complex.hpp"
#include "math.hpp"
#include "places.hpp"
#include "turns.hpp"
#include "warps.hpp"
