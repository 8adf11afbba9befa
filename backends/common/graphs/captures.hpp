// The captures that are under way. The graphs' lock guards them.
#pragma once

#include <thread>
#include <tuple>

#include "graph.hpp"

namespace lockstep::detail::graphs {

// Each thread has its own cudaStreamPerThread on each device.
using StreamKey = std::tuple<cudaStream_t, std::thread::id, int>;

struct Capture {
  Graph* graph;
  bool owns_graph;  // The program did not bring it.
  StreamKey origin;
  cudaStreamCaptureMode mode;
  std::thread::id thread = std::this_thread::get_id();
  bool is_invalid = false, has_ended = false;
  std::set<cudaGraphNode_t> dropped = {};  // No stream needs to join these.
};

// A stream that takes part in a capture.
struct Member {
  cudaStream_t stream;
  std::shared_ptr<Capture> capture;
  int device;
  bool is_blocking;
  std::vector<cudaGraphNode_t> last;          // What its next node follows.
  std::vector<cudaGraphEdgeData> edges = {};  // For the program to read.
};

// Null for a stream that is not captured. Work that has gone round the runtime API becomes a node first.
Member* find_member(cudaStream_t stream);

// The same for a call that queues work, which an invalid capture refuses, as does the default stream during one.
Member* member_for_work(cudaStream_t stream);

// For a stream that is captured.
Member& working_member(cudaStream_t stream);

void append(Member& member, Action action);

// This one needs no lock.
bool is_any_captured();

// Whether the default stream would have to wait for a captured one.
bool meets_capture(cudaStream_t stream);

void begin_capture(cudaStream_t stream, Graph* graph, const cudaGraphNode_t* before, size_t count,
                   cudaStreamCaptureMode mode);
// The graph, if the capture is valid.
cudaGraph_t end_capture(cudaStream_t stream);

// Appends those that `nodes` lacks.
void add_missing(std::vector<cudaGraphNode_t>& nodes, const std::vector<cudaGraphNode_t>& more);

cudaStreamCaptureMode& mode_of_thread();

}  // namespace lockstep::detail::graphs
