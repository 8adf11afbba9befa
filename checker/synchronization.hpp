// Barriers and warp operations under the checker.
#pragma once

#include "worker.hpp"

namespace lockstep::detail::checker {

// Lets the block's other threads run.
void give_turn(Worker& worker);

}  // namespace lockstep::detail::checker
