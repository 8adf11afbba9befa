// A worker's shared memory: the dynamic part, and the __shared__ variables of the kernel that it is running.
#pragma once

#include "grid.hpp"

namespace lockstep::detail {

// It stays in one place for as long as the worker lives.
void* dynamic_shared_memory() LOCKSTEP_NAMED(dynamic_shared);

// A variable gets its place when a thread first asks, and keeps it until the worker takes up other blocks.
void* find_shared(const SharedVariable& variable) LOCKSTEP_NAMED(shared);
void forget_shared_variables();

// Room for all the variables of a vectorised kernel, with a margin on either side.
void* reserve_shared(size_t bytes);

bool is_in_shared_memory(const void* pointer);

}  // namespace lockstep::detail
