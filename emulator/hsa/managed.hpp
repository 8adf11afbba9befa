// Managed memory: ranges that ROCm maps by itself, and then opens to the GPUs by setting their attributes.
#pragma once

#include "agents.hpp"

namespace lockstep::emulator {

// Empty unless the address lies in managed memory that the GPU may use.
Allocation find_managed(const Agent& gpu, uint64_t address);

}  // namespace lockstep::emulator
