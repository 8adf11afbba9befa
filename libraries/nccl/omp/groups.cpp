#include "groups.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "backends/common/graphs/capture.hpp"
#include "backends/common/runtime/calls.hpp"
#include "backends/openmp/runtime/gate.hpp"
#include "libraries/common/work.hpp"
#include "libraries/nccl/api.hpp"

namespace lockstep::detail::nccl {

// Null outside a group. A program and its shared libraries have one between them.
Group*& open_group() {
  thread_local Group* group = nullptr;
  return group;
}

namespace {

// A group's calls on one communicator. They begin when each one's stream has come to it, and the streams then wait at
// the gate until all are done.
struct Batch {
  std::vector<Operation> operations;
  std::shared_ptr<Alarm> alarm;
  std::atomic<size_t> awaited{0};
  std::atomic<bool> is_spoiled{false};
  runtime::Gate gate;

  void count_arrival() {
    if (--awaited == 0) alarm->ring();
  }

  void run(Exchange& exchange) const {
    std::vector<pollfd> nothing;
    while (awaited != 0) alarm->sleep(nothing);
    if (is_spoiled) fail(ncclUnhandledCudaError, "the device or the stream has failed before a call could begin");
    perform(exchange, operations);
  }
};

// The work in a stream holds this. A device that has failed drops that work, and the rank must not wait for it.
class Arrival {
 public:
  explicit Arrival(std::shared_ptr<Batch> batch) : batch_(std::move(batch)) {}
  Arrival(const Arrival&) = delete;
  ~Arrival() {
    if (batch_ == nullptr) return;
    batch_->is_spoiled = true;
    batch_->count_arrival();
  }

  Operation& operation(size_t index) const { return batch_->operations[index]; }
  void happen() { std::exchange(batch_, nullptr)->count_arrival(); }

 private:
  std::shared_ptr<Batch> batch_;
};

cudaError_t queue_arrival(const Communicator& communicator, const Call& call, const std::shared_ptr<Batch>& batch,
                          size_t index) {
  const int rank = communicator.rank(), count = communicator.count();
  return runtime::queue_work(
      call.stream, call.name, [=, arrival = std::make_shared<Arrival>(batch)](runtime::Work& work) {
        Operation& operation = arrival->operation(index);
        work.reads("sendbuff", {operation.input, operation.bytes * operation.input_parts(rank, count)});
        work.writes("recvbuff", {operation.output, operation.bytes * operation.output_parts(rank, count)});
        if (call.weight_on_device != nullptr) {
          work.reads("scalar", {call.weight_on_device, size_of(operation.type)});
          std::memcpy(&operation.weight, call.weight_on_device, size_of(operation.type));
        }
        arrival->happen();
      });
}

// Every arrival is queued before any gate, since one stream may wait for another, or serve two communicators.
void launch(const std::vector<Group::Calls>& all) {
  std::vector<std::shared_ptr<Batch>> batches;
  for (const auto& [communicator, calls] : all) {
    Batch& batch = *batches.emplace_back(std::make_shared<Batch>());
    for (const Call& call : calls) batch.operations.push_back(call.operation);
    require_own_messages_match(batch.operations, communicator->rank());
    batch.alarm = communicator->alarm;
    batch.awaited = calls.size();
  }

  // One rank's failure must not leave the others' buffers in use behind their streams' backs.
  ncclResult_t failure = ncclSuccess;
  std::vector<bool> is_posted(all.size());
  for (size_t i = 0; i < all.size(); ++i) {
    const ncclResult_t result = status_after([&] {
      const auto& [communicator, calls] = all[i];
      const std::shared_ptr<Batch>& batch = batches[i];
      const OnDevice current(communicator->device);
      communicator->post([batch](Exchange& exchange) { batch->run(exchange); }, [batch] { batch->gate.open(); });
      is_posted[i] = true;
      cudaError_t error = cudaSuccess;
      for (size_t index = 0; index < calls.size(); ++index) {
        error = std::max(error, queue_arrival(*communicator, calls[index], batch, index));
      }
      check(error);
    });
    if (failure == ncclSuccess) failure = result;
  }
  for (size_t i = 0; i < all.size(); ++i) {
    if (!is_posted[i]) continue;
    const OnDevice current(all[i].first->device);
    std::set<cudaStream_t> held;
    for (const Call& call : all[i].second) {
      // It fails only for a stream that has been destroyed, as the arrival has.
      if (held.insert(call.stream).second) batches[i]->gate.hold(call.stream);
    }
  }
  libraries::require(failure == ncclSuccess, failure);
}

bool is_captured(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &status));
  return status != cudaStreamCaptureStatusNone;
}

void put_after(cudaStream_t waiting, cudaStream_t awaited) {
  cudaEvent_t made = nullptr;
  check(cudaEventCreateWithFlags(&made, cudaEventDisableTiming));
  const std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> event(made, cudaEventDestroy);
  check(cudaEventRecord(made, awaited));
  check(cudaStreamWaitEvent(waiting, made));
}

// A device's calls become one node, which all their streams share. Each launch of the graph makes the calls again.
void capture(const std::vector<Group::Calls>& all) {
  const Call& first = all[0].second[0];
  std::set<cudaStream_t> others;
  for (const auto& [communicator, calls] : all) {
    for (const Call& call : calls) others.insert(call.stream);
  }
  others.erase(first.stream);
  const OnDevice current(all[0].first->device);
  for (const cudaStream_t other : others) put_after(first.stream, other);
  const runtime::Replay replay = [all](cudaStream_t stream) {
    std::vector<Group::Calls> again = all;
    for (auto& [communicator, calls] : again) {
      for (Call& call : calls) call.stream = stream;
    }
    runtime::require(status_after([&] { launch(again); }) == ncclSuccess, cudaErrorLaunchFailure);
  };
  check(runtime::call([&] { runtime::capture_library_call(first.stream, first.name, replay); }));
  for (const cudaStream_t other : others) put_after(other, first.stream);
}

void launch_or_capture(const std::vector<Group::Calls>& all) {
  std::vector<Group::Calls> at_once;
  std::map<int, std::vector<Group::Calls>> by_device;
  for (const Group::Calls& one : all) {
    const OnDevice current(one.first->device);
    const bool is_for_graph = is_captured(one.second[0].stream);
    for (const Call& call : one.second) {
      if (is_captured(call.stream) != is_for_graph)
        fail(ncclInvalidUsage, "only some of a group's streams are captured");
    }
    (is_for_graph ? by_device[one.first->device] : at_once).push_back(one);
  }
  for (const auto& [device, calls] : by_device) capture(calls);
  launch(at_once);
}

// If one of a group's new communicators fails, they all end: the others may be waiting for it.
ncclResult_t await_joining(const Group& group) {
  const auto has_failed = [](const auto& one) {
    const ncclResult_t status = one.first->status();
    return one.first->blocks && status != ncclSuccess && status != ncclInProgress;
  };
  const auto is_awaited = [](const auto& one) { return one.first->blocks && one.first->status() == ncclInProgress; };
  const auto& all = group.joining;
  ncclResult_t result = group.failure;
  while (result == ncclSuccess) {
    const auto awaited = std::find_if(all.begin(), all.end(), is_awaited);
    const auto failed = std::find_if(all.begin(), all.end(), has_failed);
    if (failed != all.end()) {
      result = failed->first->status();
    } else if (awaited != all.end()) {
      awaited->first->await_joining(std::chrono::milliseconds(100));
    } else {
      const bool all_block = std::all_of(all.begin(), all.end(), [](const auto& one) { return one.first->blocks; });
      return all_block ? ncclSuccess : ncclInProgress;
    }
  }
  for (const auto& [communicator, handle] : all) {
    retire(*communicator);
    *handle = nullptr;
  }
  return result;
}

void conclude(Group& group) {
  if (group.failure == ncclSuccess) group.failure = status_after([&] { launch_or_capture(group.calls); });
  const ncclResult_t result = await_joining(group);
  for (const auto& step : group.afterwards) step();
  libraries::require(result == ncclSuccess, result);
}

}  // namespace

void Group::add(const std::shared_ptr<Communicator>& communicator, const Call& call) {
  const auto found =
      std::find_if(calls.begin(), calls.end(), [&](const Calls& one) { return one.first == communicator; });
  (found != calls.end() ? *found : calls.emplace_back(communicator, std::vector<Call>())).second.push_back(call);
}

void in_group(const std::function<void(Group&)>& body) {
  Group alone;
  Group& group = open_group() != nullptr ? *open_group() : alone;
  const ncclResult_t result = status_after([&] { body(group); });
  if (group.failure == ncclSuccess) group.failure = result;
  if (&group == &alone) conclude(group);
  libraries::require(result == ncclSuccess, result);
}

void start_group() {
  if (open_group() == nullptr) open_group() = new Group;
  ++open_group()->depth;
}

void end_group() {
  if (open_group() == nullptr) fail(ncclInvalidUsage, "no group is open on this thread");
  if (--open_group()->depth > 0) return;
  const std::unique_ptr<Group> group(std::exchange(open_group(), nullptr));
  conclude(*group);
}

}  // namespace lockstep::detail::nccl
