// What the calls that allocate need of a backend.
#pragma once

#include <cstddef>

namespace lockstep::detail::runtime {

enum class MemoryKind { device, managed, pinned, registered };

// The backend defines this. `bytes` is not zero, and `flags` are the program's.
void* allocate_for_program(std::size_t bytes, MemoryKind kind, unsigned flags);

}  // namespace lockstep::detail::runtime
