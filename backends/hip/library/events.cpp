// The API for events.
#include <set>

#include "rocm.hpp"

namespace lockstep::detail::runtime {

// ROCm does not tell them from those whose work is done.
struct RecordedEvents {
  std::set<cudaEvent_t> all;
};

bool has_been_recorded(cudaEvent_t event) {
  require(event != nullptr, cudaErrorInvalidResourceHandle);
  return Locked<RecordedEvents>()->all.count(event) != 0;
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return call([&] {
    const bool is_timed = (flags & cudaEventDisableTiming) == 0;
    require(flags < 2 * cudaEventInterprocess && !(is_timed && (flags & cudaEventInterprocess) != 0));
    check(hipEventCreateWithFlags(&output(event), flags));
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return call([&] {
    forget_event(event);
    Locked<RecordedEvents>()->all.erase(event);
    check(hipEventDestroy(event));
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return call([&] {
    if (capture_record(stream, event, flags)) return;
    submit(hipEventRecord, event, stream);
    Locked<RecordedEvents>()->all.insert(event);
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return call([&] {
    require_waitable(event);
    return finish(hipEventQuery(event));
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return call([&] {
    require_waitable(event);
    // Some releases refuse this while the event's stream is being captured.
    hipError_t state = hipEventSynchronize(event);
    if (state == hipErrorStreamCaptureUnsupported) state = hipErrorNotReady;
    while (!succeeds(state) && state == hipErrorNotReady) state = hipEventQuery(event);
    check(state);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return call([&] {
    for (const cudaEvent_t event : {start, end}) require_uncaptured(event, false);
    check(hipEventElapsedTime(&output(milliseconds), start, end));
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return call([&] {
    if (capture_wait(stream, event, flags)) return;
    require(event != nullptr, cudaErrorInvalidResourceHandle);
    submit(hipStreamWaitEvent, stream, event, 0U);
  });
}
