// Which streams and events are being captured, and what that forbids.
#include "captures.hpp"

#include <algorithm>
#include <atomic>
#include <set>
#include <utility>

#include "executable.hpp"
#include "lanes.hpp"
#include "memory.hpp"

namespace lockstep::detail::graphs {

// An event that was last recorded in a capture.
struct Mark {
  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> last;
};

struct Captures {
  std::map<StreamKey, Member> members;
  std::map<cudaEvent_t, Mark> marks;
  // Whether those have entries, for calls to read without the lock.
  std::atomic<bool> has_members{false}, has_marks{false};

  void publish() {
    has_members = !members.empty();
    has_marks = !marks.empty();
  }
};

// Inline, so that a program and its shared libraries have one between them.
inline cudaStreamCaptureMode& thread_mode() {
  static thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  return mode;
}

cudaStreamCaptureMode& mode_of_thread() { return thread_mode(); }

Relaxed::Relaxed() : before_(std::exchange(thread_mode(), cudaStreamCaptureModeRelaxed)) {}

Relaxed::~Relaxed() { thread_mode() = before_; }

namespace {

Captures& captures() { return shared<Captures>(); }

bool is_legacy(cudaStream_t stream) { return stream == nullptr || stream == cudaStreamLegacy; }

StreamKey key_of(cudaStream_t stream) {
  if (stream != cudaStreamPerThread) return {stream, {}, 0};
  return {stream, std::this_thread::get_id(), current()};
}

[[noreturn]] void invalidate(Capture& capture, cudaError_t error) {
  capture.is_invalid = true;
  throw Failure{error};
}

// Invalidates each capture with a stream that passes the test.
template <class Test>
void forbid(cudaError_t error, Test test) {
  if (!captures().has_members) return;
  const std::lock_guard lock(graph_mutex());
  bool is_forbidden = false;
  for (auto& [key, member] : captures().members) {
    if (test(member)) is_forbidden = member.capture->is_invalid = true;
  }
  require(!is_forbidden, error);
}

bool blocks_default_stream(const Member& member) { return member.is_blocking && member.device == current(); }

void forbid_default_stream(cudaStream_t stream) {
  if (is_legacy(stream)) forbid(cudaErrorStreamCaptureImplicit, blocks_default_stream);
}

Member& join(cudaStream_t stream, std::shared_ptr<Capture> capture) {
  unsigned flags = 0;
  require_success(cudaStreamGetFlags(stream, &flags));
  const Member member{stream, std::move(capture), device_of(stream), (flags & cudaStreamNonBlocking) == 0, {}};
  hold_foreign_work(stream);
  Member& added = captures().members.emplace(key_of(stream), member).first->second;
  captures().publish();
  return added;
}

void collect_foreign_work(Member& member) {
  if (const Replay replay = take_foreign_work(member.stream)) append(member, LibraryCall{"a library's work", replay});
}

// Whether the stream that began the capture follows the work of all the others.
bool is_joined(const std::vector<Member>& members, const Member& origin) {
  const Capture& capture = *origin.capture;
  std::vector<cudaGraphNode_t> reached = origin.last;
  reached.insert(reached.end(), capture.dropped.begin(), capture.dropped.end());
  std::set<cudaGraphNode_t> seen(reached.begin(), reached.end());
  for (size_t i = 0; i < reached.size(); ++i) {
    for (const Node* earlier : find_node(reached[i]).before) {
      if (seen.insert(earlier->handle).second) reached.push_back(earlier->handle);
    }
  }
  return std::all_of(members.begin(), members.end(), [&](const Member& member) {
    return std::all_of(member.last.begin(), member.last.end(),
                       [&](cudaGraphNode_t node) { return seen.count(node) != 0; });
  });
}

std::vector<Member> take_members_of(const std::shared_ptr<Capture>& capture) {
  std::vector<Member> taken;
  auto& members = captures().members;
  for (auto entry = members.begin(); entry != members.end();) {
    const bool goes = entry->second.capture == capture;
    if (goes) taken.push_back(entry->second);
    entry = goes ? members.erase(entry) : std::next(entry);
  }
  captures().publish();
  capture->has_ended = true;
  --capture->graph->captures;
  for (Member& member : taken) collect_foreign_work(member);
  return taken;
}

Mark* find_mark(cudaEvent_t event) {
  const auto entry = captures().marks.find(event);
  return entry != captures().marks.end() ? &entry->second : nullptr;
}

}  // namespace

void add_missing(std::vector<cudaGraphNode_t>& nodes, const std::vector<cudaGraphNode_t>& more) {
  for (const cudaGraphNode_t node : more) {
    if (std::find(nodes.begin(), nodes.end(), node) == nodes.end()) nodes.push_back(node);
  }
}

bool is_any_captured() { return captures().has_members; }

Member* find_member(cudaStream_t stream) {
  const auto entry = captures().members.find(key_of(stream));
  if (entry == captures().members.end()) return nullptr;
  collect_foreign_work(entry->second);
  hold_foreign_work(stream);
  return &entry->second;
}

Member* member_for_work(cudaStream_t stream) {
  forbid_default_stream(stream);
  Member* const member = find_member(stream);
  require(member == nullptr || !member->capture->is_invalid, cudaErrorStreamCaptureInvalidated);
  return member;
}

bool meets_capture(cudaStream_t stream) {
  const auto& members = captures().members;
  return is_legacy(stream) && std::any_of(members.begin(), members.end(),
                                          [](const auto& entry) { return blocks_default_stream(entry.second); });
}

void begin_capture(cudaStream_t stream, Graph* graph, const cudaGraphNode_t* before, size_t count,
                   cudaStreamCaptureMode mode) {
  require(is_at_most(mode, cudaStreamCaptureModeRelaxed));
  require(!is_legacy(stream), cudaErrorStreamCaptureUnsupported);
  require(find_member(stream) == nullptr, cudaErrorIllegalState);
  if (graph != nullptr) graph->find(before, count);
  const auto capture = std::make_shared<Capture>(Capture{graph, graph == nullptr, key_of(stream), mode});
  join(stream, capture).last.assign(before, before + count);
  if (graph == nullptr) capture->graph = &find_graph(give_to_program(std::make_shared<Graph>()));
  ++capture->graph->captures;
}

cudaGraph_t end_capture(cudaStream_t stream) {
  const Member* const member = find_member(stream);
  require(member != nullptr, cudaErrorIllegalState);
  const Member origin = *member;
  const Capture& capture = *origin.capture;
  if (capture.origin != key_of(stream)) invalidate(*origin.capture, cudaErrorStreamCaptureUnmatched);
  const std::vector<Member> members = take_members_of(origin.capture);
  cudaError_t result = cudaSuccess;
  if (capture.mode != cudaStreamCaptureModeRelaxed && capture.thread != std::this_thread::get_id()) {
    result = cudaErrorStreamCaptureWrongThread;
  } else if (capture.is_invalid) {
    result = cudaErrorStreamCaptureInvalidated;
  } else if (!is_joined(members, origin)) {
    result = cudaErrorStreamCaptureUnjoined;
  }
  if (result != cudaSuccess && capture.owns_graph) take_from_program(capture.graph->handle);
  require_success(result);
  return capture.graph->handle;
}

}  // namespace lockstep::detail::graphs

namespace lockstep::detail::runtime {

using namespace graphs;

bool is_captured(cudaStream_t stream) {
  if (!captures().has_members) return false;
  const std::lock_guard lock(graph_mutex());
  forbid_default_stream(stream);
  return captures().members.count(key_of(stream)) != 0;
}

void require_uncaptured(cudaStream_t stream) {
  if (!is_captured(stream)) return;
  const std::lock_guard lock(graph_mutex());
  invalidate(*entry_of(captures().members, key_of(stream)).capture, cudaErrorStreamCaptureUnsupported);
}

void require_uncaptured(cudaEvent_t event, bool invalidates) {
  if (!captures().has_marks) return;
  const std::lock_guard lock(graph_mutex());
  const Mark* const mark = find_mark(event);
  if (mark == nullptr) return;
  require(!mark->capture->has_ended);
  mark->capture->is_invalid |= invalidates;
  throw Failure{cudaErrorCapturedEvent};
}

void require_uncaptured_device() {
  forbid(cudaErrorStreamCaptureUnsupported, [](const Member& member) { return member.device == current(); });
}

void require_relaxed_captures() {
  forbid(cudaErrorStreamCaptureUnsupported, [](const Member& member) {
    const Capture& capture = *member.capture;
    if (capture.mode == cudaStreamCaptureModeRelaxed || thread_mode() == cudaStreamCaptureModeRelaxed) return false;
    return capture.thread == std::this_thread::get_id() ||
           (capture.mode == cudaStreamCaptureModeGlobal && thread_mode() == cudaStreamCaptureModeGlobal);
  });
}

bool capture_record(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  require(flags <= cudaEventRecordExternal);
  if (!is_captured(stream)) {
    require(flags == cudaEventRecordDefault, cudaErrorIllegalState);
    forget_event(event);
    return false;
  }
  const std::lock_guard lock(graph_mutex());
  Member& member = working_member(stream);
  has_been_recorded(event);
  if (flags == cudaEventRecordExternal) {
    forget_event(event);
    append(member, Record{event});
  } else {
    captures().marks[event] = {member.capture, member.last};
    captures().publish();
  }
  return true;
}

bool capture_wait(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  require(flags <= cudaEventWaitExternal);
  if (flags == cudaEventWaitDefault && !captures().has_members && !captures().has_marks) return false;
  const std::lock_guard lock(graph_mutex());
  Member* member = member_for_work(stream);
  const bool is_recorded = has_been_recorded(event);
  if (flags == cudaEventWaitExternal) {
    require(member != nullptr, cudaErrorIllegalState);
    append(*member, Wait{event});
    return true;
  }
  const Mark* const mark = find_mark(event);
  if (mark == nullptr) {
    if (member != nullptr && is_recorded) invalidate(*member->capture, cudaErrorStreamCaptureIsolation);
    return member != nullptr;
  }
  if (mark->capture->has_ended && member != nullptr) invalidate(*member->capture, cudaErrorInvalidValue);
  require(!mark->capture->has_ended);
  if (is_legacy(stream)) invalidate(*mark->capture, cudaErrorStreamCaptureImplicit);
  if (member == nullptr) member = &join(stream, mark->capture);
  if (member->capture != mark->capture) {
    mark->capture->is_invalid = true;
    invalidate(*member->capture, cudaErrorStreamCaptureMerge);
  }
  add_missing(member->last, mark->last);
  return true;
}

void forget_event(cudaEvent_t event) {
  if (!captures().has_marks) return;
  const std::lock_guard lock(graph_mutex());
  captures().marks.erase(event);
  captures().publish();
}

void forget_stream(cudaStream_t stream) {
  if (!captures().has_members || stream == cudaStreamPerThread) return;
  const std::lock_guard lock(graph_mutex());
  const Member* const found = find_member(stream);
  if (found == nullptr) return;
  Member member = *found;
  if (member.capture->origin == key_of(stream)) {
    take_members_of(member.capture);
    if (member.capture->owns_graph) take_from_program(member.capture->graph->handle);
    return;
  }
  collect_foreign_work(member);
  captures().members.erase(key_of(stream));
}

void forget_graphs_of(int device) {
  const std::lock_guard lock(graph_mutex());
  const Relaxed relaxed;
  std::set<std::shared_ptr<Capture>> ended;
  for (const auto& [key, member] : captures().members) {
    if (member.device == device) ended.insert(member.capture);
  }
  for (const auto& capture : ended) take_members_of(capture);
  destroy_executables_of(device);
  release_all_of(device);
  forget_memory_of(device);
}

}  // namespace lockstep::detail::runtime
