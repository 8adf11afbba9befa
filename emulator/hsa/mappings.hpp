// Virtual memory management: addresses that ROCm reserves, and the pages that it maps there.
#pragma once

#include "agents.hpp"

namespace lockstep::emulator {

// Empty unless the address lies in a mapping that the GPU may use.
Allocation find_mapped(const Agent& gpu, uint64_t address);

}  // namespace lockstep::emulator
