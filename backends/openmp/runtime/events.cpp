// The API for events.
#include "../../common/graphs/backend.hpp"
#include "../../common/runtime/handles.hpp"
#include "api.hpp"
#include "ipc.hpp"
#include "lifetime.hpp"
#include "streams.hpp"

namespace lockstep::detail::runtime {
namespace {

// An event that was never recorded has an empty point, which counts as reached.
struct Recording {
  Point point;
  std::shared_ptr<Clock::time_point> time;  // Written when the point is reached.
};

class Event {
 public:
  Event(bool timed, std::shared_ptr<SharedEvent> shared) : timed_(timed), shared_(std::move(shared)) {}

  const std::shared_ptr<SharedEvent>& shared_part() const { return shared_; }

  void record(const std::shared_ptr<Stream>& stream) {
    require(stream->device == device, cudaErrorInvalidResourceHandle);
    auto mark = shared_ != nullptr ? make_mark(shared_) : std::make_unique<Task>(Task::Kind::mark);
    if (timed_) mark->time = std::make_shared<Clock::time_point>();
    Recording recording{{}, mark->time};
    recording.point = scheduler().submit(stream, std::move(mark));
    const std::lock_guard lock(mutex_);
    latest_ = std::move(recording);
  }

  Recording latest() {
    if (shared_ != nullptr) return {latest_point(shared_), nullptr};
    const std::lock_guard lock(mutex_);
    return latest_;
  }

  const int device = current_device;

 private:
  const bool timed_;
  const std::shared_ptr<SharedEvent> shared_;
  std::mutex mutex_;
  Recording latest_;
};

Handles<cudaEvent_t, Event>& events() { return immortal<Handles<cudaEvent_t, Event>>(); }

}  // namespace

bool has_been_recorded(cudaEvent_t event) {
  const std::shared_ptr<Event> found = events().find(event);
  return found->shared_part() != nullptr || found->latest().point.stream != nullptr;
}

void destroy_events_of(int device) { events().remove_all_of(device); }

std::shared_ptr<SharedEvent> shared_part_of(cudaEvent_t event) { return events().find(event)->shared_part(); }

cudaEvent_t add_event(std::shared_ptr<SharedEvent> shared_part) {
  return events().add(std::make_shared<Event>(false, std::move(shared_part)));
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return call([&] {
    const bool timed = (flags & cudaEventDisableTiming) == 0;
    require(event != nullptr && flags < 2 * cudaEventInterprocess && !(timed && (flags & cudaEventInterprocess) != 0));
    *event = events().add(
        std::make_shared<Event>(timed, (flags & cudaEventInterprocess) != 0 ? make_shared_event() : nullptr));
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return call([&] {
    events().remove(event);
    forget_event(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return call([&] {
    if (!capture_record(stream, event, flags)) events().find(event)->record(find_stream(stream));
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return call([&] {
    require_waitable(event);
    const Point point = events().find(event)->latest().point;
    if (!point.reached()) return cudaErrorNotReady;
    require_working_device(point.device());
    return cudaSuccess;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return query([&] {
    require_waitable(event);
    synchronize(events().find(event)->latest().point);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return call([&] {
    require(milliseconds != nullptr);
    for (const cudaEvent_t event : {start, end}) require_uncaptured(event, false);
    const Recording first = events().find(start)->latest();
    const Recording last = events().find(end)->latest();
    require(first.time != nullptr && last.time != nullptr, cudaErrorInvalidResourceHandle);
    require(first.point.device() == last.point.device(), cudaErrorInvalidResourceHandle);
    if (!first.point.reached() || !last.point.reached()) return cudaErrorNotReady;
    *milliseconds = std::chrono::duration<float, std::milli>(*last.time - *first.time).count();
    return cudaSuccess;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return call([&] {
    if (capture_wait(stream, event, flags)) return;
    Point point = events().find(event)->latest().point;
    wait_in_stream(find_stream(stream), std::move(point));
  });
}
