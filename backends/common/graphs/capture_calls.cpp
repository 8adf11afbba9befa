// The API for capturing a stream, and the nodes that its calls become.
#include <utility>

#include "actions.hpp"
#include "captures.hpp"
#include "lanes.hpp"
#include "memory.hpp"

namespace lockstep::detail::graphs {
namespace {

std::vector<Node*> last_of(const Member& member) {
  return member.capture->graph->find(member.last.data(), member.last.size());
}

void append_to(cudaStream_t stream, const std::function<Action(Member&)>& make) {
  const std::lock_guard lock(graph_mutex());
  Member& member = working_member(stream);
  append(member, make(member));
}

}  // namespace

Member& working_member(cudaStream_t stream) {
  Member* const member = member_for_work(stream);
  // Another thread has just ended the capture.
  require(member != nullptr, cudaErrorIllegalState);
  return *member;
}

void append(Member& member, Action action) {
  member.last = {member.capture->graph->add(std::move(action), last_of(member), member.device).handle};
}

}  // namespace lockstep::detail::graphs

namespace lockstep::detail::runtime {

using namespace graphs;

// A launch that is refused spoils the capture, since no program looks at the result of each.
void capture_launch(cudaStream_t stream, const void* kernel, dim3 grid, dim3 block, void** arguments,
                    size_t shared_bytes, bool is_cooperative) {
  append_to(stream, [&](Member& member) {
    member.capture->is_invalid = true;
    require(member.device == current(), cudaErrorInvalidResourceHandle);
    const Launch launch{kernel, grid, block, shared_bytes, {signature_of(kernel), arguments}, is_cooperative};
    require_launchable(launch);
    member.capture->is_invalid = false;
    return launch;
  });
}

void capture_copy(cudaStream_t stream, const Copy& rows, cudaMemcpyKind kind) {
  if (is_empty({rows.width, rows.height, rows.depth})) return;
  append_to(stream, [&](Member&) { return make_copy(rows, kind); });
}

void capture_set(cudaStream_t stream, const cudaPitchedPtr& to, Pattern pattern, cudaExtent extent) {
  if (is_empty(extent)) return;
  append_to(stream, [&](Member&) { return make_set(to, pattern, extent); });
}

void capture_host_function(cudaStream_t stream, cudaHostFn_t function, void* data) {
  append_to(stream, [&](Member&) { return cudaHostNodeParams{function, data}; });
}

void capture_library_call(cudaStream_t stream, const char* name, Replay replay) {
  append_to(stream, [&](Member&) { return LibraryCall{name, std::move(replay)}; });
}

bool capture_allocation(cudaStream_t stream, void** pointer, size_t bytes) {
  if (!is_captured(stream)) {
    require_relaxed_captures();
    return false;
  }
  const std::lock_guard lock(graph_mutex());
  Member& member = working_member(stream);
  output(pointer) = nullptr;
  if (bytes == 0) return true;
  Node& node = add_allocation(*member.capture->graph, last_of(member), member.device, bytes, {});
  member.last = {node.handle};
  *pointer = action_of<Allocate>(node).block->address;
  return true;
}

bool capture_free(cudaStream_t stream, void* pointer) {
  if (!is_captured(stream)) {
    const std::shared_ptr<Block> block = take_allocated(pointer);
    if (block == nullptr) return false;
    const auto lanes = std::make_shared<Lanes>();
    keep_until(device_of(stream), lanes->record(device_of(stream), 0, stream), {block, lanes});
    return true;
  }
  const std::lock_guard lock(graph_mutex());
  Member& member = working_member(stream);
  if (pointer != nullptr) member.last = {add_free(*member.capture->graph, last_of(member), pointer).handle};
  return true;
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::graphs;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return with_graphs([&] { begin_capture(stream, nullptr, nullptr, 0, mode); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* before,
                                          const cudaGraphEdgeData* edges, size_t count, cudaStreamCaptureMode mode) {
  return with_graphs([&] {
    require_known_edges(edges, count);
    begin_capture(stream, &find_graph(graph), before, count, mode);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return with_graphs([&] {
    cudaGraph_t unwanted = nullptr;
    cudaGraph_t& result = graph != nullptr ? *graph : unwanted;
    result = nullptr;
    result = end_capture(stream);
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo_v3(stream, status);
}

cudaError_t cudaStreamGetCaptureInfo_v3(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                        cudaGraph_t* graph, const cudaGraphNode_t** last,
                                        const cudaGraphEdgeData** edges, size_t* count) {
  return query([&] {
    output(status) = cudaStreamCaptureStatusNone;
    if (!is_any_captured()) return;
    const std::lock_guard lock(graph_mutex());
    require(!meets_capture(stream), cudaErrorStreamCaptureImplicit);
    Member* const member = find_member(stream);
    if (member == nullptr) return;
    const Capture& capture = *member->capture;
    *status = capture.is_invalid ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
    member->edges.resize(member->last.size());
    if (id != nullptr) *id = reinterpret_cast<uintptr_t>(capture.graph->handle);
    if (graph != nullptr) *graph = capture.graph->handle;
    if (last != nullptr) *last = member->last.data();
    if (edges != nullptr) *edges = member->edges.data();
    if (count != nullptr) *count = member->last.size();
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t stream, cudaGraphNode_t* last,
                                                   const cudaGraphEdgeData* edges, size_t count, unsigned flags) {
  return with_graphs([&] {
    require(flags <= cudaStreamSetCaptureDependencies && (last != nullptr || count == 0));
    require_known_edges(edges, count);
    // They may be the stream's own.
    const std::vector<cudaGraphNode_t> given(last, last + count);
    Member& member = working_member(stream);
    member.capture->graph->find(given.data(), count);
    if (flags == cudaStreamSetCaptureDependencies) {
      member.capture->dropped.insert(member.last.begin(), member.last.end());
      member.last.clear();
    }
    add_missing(member.last, given);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return query([&] {
    require(is_at_most(input(mode), cudaStreamCaptureModeRelaxed));
    std::swap(*mode, mode_of_thread());
  });
}
