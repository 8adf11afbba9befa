// A device's flags and limits, which are kept for the program to read back.
#pragma once

#include <cstddef>

namespace lockstep::detail::runtime {

// For cudaDeviceReset.
void forget_settings(int device);

// CUDA_LAUNCH_BLOCKING: a launch returns once its kernel has ended, with that kernel's error.
bool launches_block();

// The backend defines these three. The last two throw if it cannot do what they ask.
std::size_t default_stack_bytes();
void set_stack_bytes(std::size_t bytes);
void set_schedule(unsigned flag);

}  // namespace lockstep::detail::runtime
