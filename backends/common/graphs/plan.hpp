// A graph as steps to queue in a few streams, which events tie together.
#pragma once

#include "lanes.hpp"
#include "memory.hpp"

namespace lockstep::detail::graphs {

// It has copies of what the nodes do, so the graph may change afterwards, and it needs no lock.
class Plan {
 public:
  explicit Plan(const Graph& graph);

  // The graph's work follows what is in the stream, and the stream's later work follows the graph's.
  void queue(cudaStream_t stream, Lanes& lanes) const;

  const std::vector<Use>& uses() const { return uses_; }

  // Whether it owns something that queued work needs.
  bool is_needed_by_launches() const { return is_needed_; }

  struct Step;

 private:
  struct Placed {
    Replay replay;  // Null for one that only joins others.
    int device;
    size_t lane;                // Among its device's.
    std::vector<size_t> waits;  // For steps in other lanes.
    bool opens_lane = false, closes_lane = false, is_awaited = false;
  };

  void place(const std::vector<Step>& steps);
  void queue_at_home(cudaStream_t stream, Lanes& lanes) const;

  std::vector<Placed> steps_;
  std::vector<Use> uses_;
  bool is_needed_ = false, has_branches_ = false;
};

}  // namespace lockstep::detail::graphs
