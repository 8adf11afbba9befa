// The streams and events that a graph's launches use, and keeping things until those launches are done.
#pragma once

#include "graph.hpp"

namespace lockstep::detail::graphs {

// Each is made when it is first asked for. One thread at a time uses them.
class Lanes {
 public:
  Lanes() = default;
  Lanes(const Lanes&) = delete;
  ~Lanes();

  cudaStream_t stream(int device, size_t number);
  cudaEvent_t event(int device, size_t number);

  // Gives that event, recorded in a stream of the device.
  cudaEvent_t record(int device, size_t number, cudaStream_t stream);

 private:
  std::map<std::pair<int, size_t>, cudaStream_t> streams_;
  std::map<std::pair<int, size_t>, cudaEvent_t> events_;
};

// Keeps the objects at least until that event of the device has happened. One of them owns the event.
void keep_until(int device, cudaEvent_t event, std::vector<std::shared_ptr<void>> objects);

// Lets go of what need not be kept any more.
void release_finished();
void release_all_of(int device);

}  // namespace lockstep::detail::graphs
