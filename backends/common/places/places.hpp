// Turns code addresses into lines of the user's source, through addr2line.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep::detail {

// Return addresses, the innermost first.
using Trace = std::vector<const void*>;

Trace trace_of_caller();

struct Frame {
  std::string function;
  std::string line;  // file:line, or empty.
};

// Those of each address in turn, with the calls that were inlined there.
std::vector<Frame> frames_of(const Trace& trace);

// Whether the code is theirs, and not that of a functor which they call.
bool is_in_cub_or_thrust(const void* return_address);

// The innermost line that is not Lockstep's, CCCL's or the standard library's.
std::string place_of(const Trace& trace);

}  // namespace lockstep::detail
