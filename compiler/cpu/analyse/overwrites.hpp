// Which stores may change what a thread has read, with no barrier between the two.
#pragma once

#include "../thread.hpp"

namespace lockstep::detail::simd {

using StepTest = function_ref<bool(const Instruction&)>;

// Whether a way from `start` comes to a goal before it comes to an end.
bool reaches(const Instruction* start, StepTest is_goal, StepTest is_end = is_barrier);

bool is_shared_access(const Instruction& step);

// Whether the step stores to the same place as the read, going by the constant parts of their addresses.
bool may_overwrite(const Instruction& step, const LoadInst& read);

// Marks the reads that the kernel may itself overwrite. Such a race is often harmless, as with a flag that ends a
// search, but then each warp must keep what it has read.
void mark_contested_reads(Function& thread);
bool is_contested(const LoadInst& read);

}  // namespace lockstep::detail::simd
