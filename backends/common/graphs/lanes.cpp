#include "lanes.hpp"

#include <list>

#include "../runtime/on_device.hpp"

namespace lockstep::detail::graphs {

struct Kept {
  int device;
  cudaEvent_t event;
  std::vector<std::shared_ptr<void>> objects;
};

Lanes::~Lanes() {
  const Relaxed relaxed;
  for (const auto& [key, event] : events_) static_cast<void>(cudaEventDestroy(event));
  for (const auto& [key, stream] : streams_) static_cast<void>(cudaStreamDestroy(stream));
}

cudaStream_t Lanes::stream(int device, size_t number) {
  if (const auto known = streams_.find({device, number}); known != streams_.end()) return known->second;
  const OnDevice on_device(device);
  cudaStream_t made = nullptr;
  require_success(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
  return streams_[{device, number}] = made;
}

cudaEvent_t Lanes::event(int device, size_t number) {
  if (const auto known = events_.find({device, number}); known != events_.end()) return known->second;
  const OnDevice on_device(device);
  cudaEvent_t made = nullptr;
  require_success(cudaEventCreateWithFlags(&made, cudaEventDisableTiming));
  return events_[{device, number}] = made;
}

cudaEvent_t Lanes::record(int device, size_t number, cudaStream_t stream) {
  const cudaEvent_t recorded = event(device, number);
  require_success(cudaEventRecord(recorded, stream));
  return recorded;
}

void keep_until(int device, cudaEvent_t event, std::vector<std::shared_ptr<void>> objects) {
  const std::lock_guard lock(graph_mutex());
  release_finished();
  shared<std::list<Kept>>().push_back({device, event, std::move(objects)});
}

void release_finished() {
  const Relaxed relaxed;
  shared<std::list<Kept>>().remove_if([](const Kept& kept) { return cudaEventQuery(kept.event) != cudaErrorNotReady; });
}

void release_all_of(int device) {
  release_finished();
  shared<std::list<Kept>>().remove_if([&](const Kept& kept) { return kept.device == device; });
}

}  // namespace lockstep::detail::graphs
