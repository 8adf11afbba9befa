// Launches in device code.
#pragma once

#include "side.hpp"

namespace lockstep::detail::frontend {

// Whether backends/common/children declares it, under this name.
bool is_of_children(const NamedDecl* declaration, StringRef name);

// With -rdc, makes each launch in the device's functions pack its arguments and queue the kernel, instead of calling
// it. The functions that it calls are in backends/common/children/launches.hpp.
void queue_child_launches(const File& file);

}  // namespace lockstep::detail::frontend
