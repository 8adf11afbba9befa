// What device code calls, written for an AMD GPU. lockstep-cc compiles this for each target, with no other header in
// reach. The passes then bring in a file's device side, in which each function here takes the place of any of its name.
#pragma once

#include "barriers.hpp"
#include "c_library.hpp"
#include "math.hpp"
#include "places.hpp"
#include "turns.hpp"
#include "warps.hpp"
