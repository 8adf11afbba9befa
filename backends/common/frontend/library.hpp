// The functions that CUDA gives every .cu file without an #include, except those that need the engine.
// The includer defines __host__ and __device__.
#pragma once

#include "../device/arithmetic.hpp"
#include "../device/cache_hints.hpp"
#include "../device/conversions.hpp"
#include "../device/dim3.hpp"
#include "../device/dot_products.hpp"
#include "../device/integer.hpp"
#include "../device/min_max.hpp"
#include "../device/packed.hpp"
#include "../device/vector_types.hpp"
#include "atomics.hpp"
#include "clock.hpp"
#include "fast_math.hpp"
#include "math.hpp"
#include "type_punning.hpp"

// This one calls the atomic functions.
#include "../device/ordered_atomics.hpp"
