// An AMD GPU has no checker to tell, and faults by itself on a bad pointer.
#include "../generator.hpp"

namespace lockstep::detail::curand {

void announce_output(cudaStream_t /*stream*/, const void* /*first*/, size_t /*bytes*/) {}

}  // namespace lockstep::detail::curand
