// Guesses how accesses move through memory. Only speed depends on the answers.
#pragma once

#include "shapes.hpp"

namespace lockstep::detail::simd {

// Whether the pointer is computed in a way that often gives neighbouring lanes neighbouring elements.
bool may_be_contiguous(const Shapes& shapes, const Value* pointer);

// Whether it is a load or a store in global memory whose lanes lie far apart.
bool is_scattered(const Instruction& instruction, const Shapes& shapes);

// Whether it is scattered, and in a loop that moves each lane a little further along its own row.
bool walks_scattered_rows(const Instruction& instruction, const Shapes& shapes);

// Whether a warp touches a short run of global memory in each trip, far from the one before, as in a grid-stride loop
// or a walk down a column. The runs of neighbouring warps then join up.
bool strides_through_memory(const Loop& loop, const Shapes& shapes);

}  // namespace lockstep::detail::simd
