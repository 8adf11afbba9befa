// The library's kernels are not instrumented, so work in front of each shows --check what it writes.
#include "../generator.hpp"
#include "libraries/common/work.hpp"

namespace lockstep::detail::curand {

void announce_output(cudaStream_t stream, const void* first, size_t bytes) {
  queue(stream, [=](Work& work) { work.writes("output", {first, bytes}); });
}

}  // namespace lockstep::detail::curand
