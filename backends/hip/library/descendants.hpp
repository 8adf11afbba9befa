// Launches the descendants of a parent that has ended.
#pragma once

#include "links.hpp"

namespace lockstep::detail::children {

// Makes the log ready for more parents.
void clear(Log& log);

// The first of the log's parents has ended. Returns once the last descendant is in the stream, and leaves the log
// clear.
void launch_descendants(Log& log, const LinkedKernel* table, const Answers& answers, hipStream_t stream,
                        hipEvent_t event);

}  // namespace lockstep::detail::children
