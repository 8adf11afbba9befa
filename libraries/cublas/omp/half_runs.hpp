// Converts neighbouring half-precision numbers with the processor's vector instructions.
#pragma once

#include <cstdint>

namespace lockstep::detail::cublas {

// Each returns how many of the first elements it has converted, which is none on a processor without the instructions.
int64_t widen_halves(const void* from, float* to, int64_t count);
int64_t narrow_to_halves(const float* from, void* to, int64_t count);

}  // namespace lockstep::detail::cublas
