// CUDA's meaning: what an H100 does where C++ leaves the result open. It is given before any optimisation, and knows no
// target.
#pragma once

#include "llvm.hpp"

namespace lockstep::detail::meaning {

// An AMD GPU's conversions to 32 bits saturate, and its minimum and maximum order the zeros.
enum class Hardware { plain, saturates };

// Runs all of these on a function of the device's module.
void give_meaning(Function& function, Hardware hardware = Hardware::plain);

// Casts from floats saturate, and so do lrint and lround.
void saturate_casts(Function& function, Hardware hardware);

// fmin and fmax take -0 for less than +0.
void order_zeros(Function& function, Hardware hardware);

// A shift by the width or more leaves zero, or the sign.
void clamp_shifts(Function& function);

// No division traps.
void guard_divisions(Function& function);

// Signed arithmetic wraps. It keeps a note, by which trust_indices knows it.
void wrap_signed_arithmetic(Function& function);

// Takes the signed arithmetic that yields an address not to overflow, as nvcc does: that is how neighbouring threads
// are known to touch neighbouring memory. It sees more once calls are inlined.
bool trust_indices(Function& function);

}  // namespace lockstep::detail::meaning
