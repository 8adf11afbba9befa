// __device__, __constant__ and __managed__ variables: ordinary globals that the runtime knows as device memory.
// Devices other than the first have copies of all but the managed ones.
#pragma once

#include "compiler/entry_points.hpp"

namespace lockstep::detail::runtime {

void add_symbol(const DeviceVariable& variable);
void remove_symbol(const DeviceVariable& variable);

bool is_in_constant_symbol(const void* pointer);

// Gives each of the device's the value that it had when the program began.
void reset_symbols(int device);

}  // namespace lockstep::detail::runtime
