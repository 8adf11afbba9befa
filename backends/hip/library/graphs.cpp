// What graphs need of ROCm. Its own graphs differ from CUDA's in each release, so they only hold the work that ROCm's
// libraries, and HIP source, queue in a captured stream.
#include <memory>

#include "rocm.hpp"

namespace lockstep::detail::runtime {

void finish_device() { check(after_all_work(hipDeviceSynchronize)); }

bool may_fuse(const Launch& /*launch*/) { return false; }

Replay fuse(const std::vector<Wave>& /*waves*/) { throw Failure{cudaErrorNotSupported}; }

// Streams share hardware queues, so one that is held could hold up the body's work too. The caller waits instead.
// NOLINTNEXTLINE(performance-unnecessary-value-param): the other backend keeps it.
void run_in_order(cudaStream_t stream, std::function<void()> body) {
  wait_for_stream(stream);
  body();
}

void hold_foreign_work(cudaStream_t stream) { check(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed)); }

Replay take_foreign_work(cudaStream_t stream) {
  hipGraph_t captured = nullptr;
  check(hipStreamEndCapture(stream, &captured));
  const std::shared_ptr<ihipGraph> graph(captured, [](hipGraph_t owned) { succeeds(hipGraphDestroy(owned)); });
  size_t count = 0;
  check(hipGraphGetNodes(captured, nullptr, &count));
  if (count == 0) return nullptr;
  hipGraphExec_t made = nullptr;
  check(hipGraphInstantiate(&made, captured, nullptr, nullptr, 0));
  const std::shared_ptr<hipGraphExec> executable(
      made, [graph](hipGraphExec_t owned) { succeeds(hipGraphExecDestroy(owned)); });
  return [executable](cudaStream_t target) { submit(hipGraphLaunch, executable.get(), target); };
}

}  // namespace lockstep::detail::runtime
