// CUDA's math functions, unqualified: the C library's with their C++ overloads, and those that only CUDA has.
#pragma once

// Unlike <cmath> and <cstdlib>, these put the overloads for float and the integers in the global namespace.
#include <math.h>
#include <stdlib.h>

#include "../device/host_math.hpp"
#include "../device/min_max.hpp"
