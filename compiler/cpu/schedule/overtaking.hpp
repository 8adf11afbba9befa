// Forward progress within a warp.
//
// A warp that spins pauses as a whole (see turns.hpp). Lanes that have left the loop, or have taken another branch,
// would pause with it, though they may be the ones that it waits for. So the lanes that yield step aside instead. The
// others go on until they have nothing left to write, and then the first go back to where they were.
#pragma once

#include "../analyse/shapes.hpp"

namespace lockstep::detail::simd {

// Rewrites the region round one yield that not all lanes come to. False if there is none. The shapes are then stale.
bool let_lanes_overtake(const Shapes& shapes);

}  // namespace lockstep::detail::simd
