// Names the kernel when one of its threads gets a fatal signal.
#pragma once

namespace lockstep::detail::fibers {

struct Fault {
  bool is_overflow;
  bool is_vectorised;  // Then nobody knows which thread it was.
};

// `examine_fault` gets the faulting address. If the launch was given a pointer to no allocation, an invalid
// access ends the block with cudaErrorIllegalAddress. Any other signal goes on to whatever handled it before.
void report_faults_on_this_thread(Fault (*examine_fault)(const void*));

}  // namespace lockstep::detail::fibers
