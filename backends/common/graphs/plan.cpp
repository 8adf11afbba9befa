#include "plan.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "../runtime/on_device.hpp"

namespace lockstep::detail::graphs {

// A node of the graph, or of a graph inside it.
struct Plan::Step {
  const Action* action;  // Null for one that does nothing.
  int device;
  std::vector<size_t> before;
  Replay replay = nullptr;
};

namespace {

using Step = Plan::Step;

// A GPU has about as many hardware queues.
constexpr size_t lanes_per_device = 4;

// The numbers of the events that are no step's.
constexpr size_t entry_event = SIZE_MAX, bridge_event = SIZE_MAX - 1;

// Appends the graph's steps, which follow `entry`. Gives those that nothing in it follows.
std::vector<size_t> flatten(const Graph& graph, std::vector<size_t> entry, std::vector<Step>& steps) {
  const auto append = [&](Step step) {
    steps.push_back(std::move(step));
    return steps.size() - 1;
  };
  for (const Condition& condition : graph.conditions) {
    if (!condition.is_reset) continue;
    const Replay reset = [condition](cudaStream_t stream) {
      const size_t bytes = sizeof condition.initial;
      set({condition.value->address, bytes, bytes, 1}, {condition.initial, bytes}, {bytes, 1, 1}, Timing::replayed,
          stream);
    };
    entry = {append({nullptr, condition.value->device(), entry, reset})};
  }
  std::unordered_map<const Node*, size_t> places;
  std::vector<size_t> ends;
  for (const Node* node : graph.sorted()) {
    std::vector<size_t> before = node->before.empty() ? entry : std::vector<size_t>();
    for (const Node* earlier : node->before) before.push_back(places[earlier]);
    const auto* child = std::get_if<Child>(&node->action);
    if (child != nullptr) before = flatten(*child->graph, before, steps);
    places[node] = append({node->is_enabled ? &node->action : nullptr, node->device, std::move(before)});
    if (node->after.empty()) ends.push_back(places[node]);
  }
  return ends.empty() ? entry : ends;
}

// The host reads the condition between launches of a body.
class Branches {
 public:
  explicit Branches(const Conditional& conditional) : value_(conditional.value), type_(conditional.type) {
    for (const auto& body : conditional.bodies) bodies_.emplace_back(*body);
  }

  void run() {
    const Relaxed relaxed;
    const OnDevice on_device(value_->device());
    const cudaStream_t stream = lanes_.stream(value_->device(), lanes_per_device + 1);
    for (bool goes_on = true; goes_on; goes_on &= type_ == cudaGraphCondTypeWhile) {
      unsigned value = 0;
      require_success(cudaMemcpyAsync(&value, value_->address, sizeof value, cudaMemcpyDeviceToHost, stream));
      require_success(cudaStreamSynchronize(stream));
      const size_t body = type_ == cudaGraphCondTypeSwitch ? value : value == 0;
      goes_on = body < bodies_.size();
      if (goes_on) bodies_[body].queue(stream, lanes_);
    }
    require_success(cudaStreamSynchronize(stream));
  }

 private:
  std::shared_ptr<Block> value_;
  cudaGraphConditionalNodeType type_;
  std::vector<Plan> bodies_;
  Lanes lanes_;
};

struct ReplayOf {
  Replay operator()(const Launch& launch) const {
    return [launch](cudaStream_t stream) { queue_launch(launch, stream); };
  }
  Replay operator()(const LibraryCall& library_call) const { return library_call.replay; }
  Replay operator()(const CopyAction& action) const {
    return [action](cudaStream_t stream) { copy(action.rows, action.parameters.kind, Timing::replayed, stream); };
  }
  Replay operator()(const SetAction& action) const {
    return [action](cudaStream_t stream) {
      const cudaMemsetParams& rows = action.parameters;
      const size_t width = rows.width * rows.elementSize;
      set({rows.dst, std::max(rows.pitch, width), width, action.rows_per_slice}, {rows.value, rows.elementSize},
          {width, rows.height, action.depth}, Timing::replayed, stream);
    };
  }
  Replay operator()(const cudaHostNodeParams& host) const {
    return [host](cudaStream_t stream) { require_success(cudaLaunchHostFunc(stream, host.fn, host.userData)); };
  }
  Replay operator()(const Wait& wait) const {
    return [wait](cudaStream_t stream) { require_success(cudaStreamWaitEvent(stream, wait.event, 0)); };
  }
  Replay operator()(const Record& record) const {
    return [record](cudaStream_t stream) { require_success(cudaEventRecord(record.event, stream)); };
  }
  Replay operator()(const Conditional& conditional) const {
    return [branches = std::make_shared<Branches>(conditional)](cudaStream_t stream) {
      // The plan outlives its launches. A failure is the device's, which the program's next call reports.
      run_in_order(stream, [running = branches.get()] { query([&] { running->run(); }); });
    };
  }
  template <class Other>
  Replay operator()(const Other&) const {
    return nullptr;
  }
};

const Launch* launch_of(const Step& step) {
  return step.action != nullptr ? std::get_if<Launch>(step.action) : nullptr;
}

// A level is the steps whose longest chains from the graph's start are equally long.
std::vector<std::vector<size_t>> levels_of(const std::vector<Step>& steps) {
  std::vector<std::vector<size_t>> levels;
  std::vector<size_t> depths(steps.size());
  for (size_t i = 0; i < steps.size(); ++i) {
    for (const size_t earlier : steps[i].before) depths[i] = std::max(depths[i], depths[earlier] + 1);
    levels.resize(std::max(levels.size(), depths[i] + 1));
    levels[depths[i]].push_back(i);
  }
  return levels;
}

// Gives each step its replay. Neighbouring levels that have only launches to fuse become one step.
std::vector<Step> fused(std::vector<Step> steps) {
  std::vector<bool> is_fusable;
  for (Step& step : steps) {
    const Launch* const launch = launch_of(step);
    const bool fuses = launch != nullptr && may_fuse(*launch);
    if (step.action != nullptr && !fuses) step.replay = std::visit(ReplayOf(), *step.action);
    is_fusable.push_back(step.replay == nullptr);
  }

  std::vector<Step> result;
  std::vector<size_t> places(steps.size());
  std::vector<std::vector<Wave>> waves;  // For each step of the result.
  bool is_open = false;
  for (const std::vector<size_t>& level : levels_of(steps)) {
    const int device = steps[level[0]].device;
    const auto fits = [&](size_t i) { return is_fusable[i] && steps[i].device == device; };
    const bool is_whole = std::all_of(level.begin(), level.end(), fits);
    is_open = is_open && is_whole && result.back().device == device;
    bool has_wave = false;
    for (const size_t i : level) {
      if (!is_open) {
        result.push_back({nullptr, steps[i].device, {}, std::move(steps[i].replay)});
        waves.emplace_back();
        has_wave = false;
      }
      is_open = is_whole;
      places[i] = result.size() - 1;
      for (const size_t earlier : steps[i].before) {
        if (places[earlier] != places[i]) result.back().before.push_back(places[earlier]);
      }
      if (!is_fusable[i] || launch_of(steps[i]) == nullptr) continue;
      if (!std::exchange(has_wave, true)) waves.back().emplace_back();
      waves.back().back().push_back(launch_of(steps[i]));
    }
  }
  for (size_t i = 0; i < result.size(); ++i) {
    const OnDevice on_device(result[i].device);
    if (!waves[i].empty()) result[i].replay = fuse(waves[i]);
  }
  return result;
}

}  // namespace

Plan::Plan(const Graph& graph) {
  std::vector<Step> steps;
  flatten(graph, {}, steps);
  std::map<const Block*, size_t> places;
  for (const Step& step : steps) {
    is_needed_ |= step.replay != nullptr;
    if (step.action == nullptr) continue;
    const auto* allocate = std::get_if<Allocate>(step.action);
    const auto* free = std::get_if<Free>(step.action);
    is_needed_ |= allocate != nullptr || free != nullptr || std::holds_alternative<LibraryCall>(*step.action) ||
                  std::holds_alternative<Conditional>(*step.action);
    if (allocate == nullptr && free == nullptr) continue;
    const std::shared_ptr<Block>& block = allocate != nullptr ? allocate->block : free->block;
    const auto [entry, is_new] = places.emplace(block.get(), uses_.size());
    if (is_new) uses_.push_back({block, free != nullptr, false});
    uses_[entry->second].ends_allocated = allocate != nullptr;
  }
  place(fused(std::move(steps)));
}

// A step goes on in the lane of one that it follows, if it can. Otherwise it takes the lane that was used longest ago.
void Plan::place(const std::vector<Step>& steps) {
  std::map<int, std::vector<size_t>> ends;  // The last step in each of a device's lanes.
  for (const Step& step : steps) {
    std::vector<size_t>& lanes = ends[step.device];
    auto lane = std::find_first_of(lanes.begin(), lanes.end(), step.before.begin(), step.before.end());
    const bool opens = lane == lanes.end() && lanes.size() < lanes_per_device;
    if (lane == lanes.end()) lane = opens ? lanes.emplace(lane) : std::min_element(lanes.begin(), lanes.end());
    *lane = steps_.size();
    Placed placed{step.replay, step.device, static_cast<size_t>(lane - lanes.begin()), {}, opens};
    std::map<std::pair<int, size_t>, size_t> latest;
    for (const size_t earlier : step.before) {
      size_t& known = latest[{steps_[earlier].device, steps_[earlier].lane}];
      known = std::max(known, earlier);
    }
    latest.erase({placed.device, placed.lane});
    for (const auto& [other, earlier] : latest) {
      placed.waits.push_back(earlier);
      steps_[earlier].is_awaited = true;
    }
    has_branches_ |= opens && !steps_.empty();
    steps_.push_back(std::move(placed));
  }
  for (const auto& [device, lanes] : ends) {
    for (const size_t last : lanes) steps_[last].closes_lane = true;
  }
}

// The first step's lane is the stream itself.
void Plan::queue_at_home(cudaStream_t stream, Lanes& lanes) const {
  const int home = steps_[0].device;
  const cudaEvent_t entry = has_branches_ ? lanes.record(home, entry_event, stream) : nullptr;
  std::vector<cudaEvent_t> ends;
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Placed& step = steps_[i];
    const OnDevice on_device(step.device);
    const bool is_aside = step.device != home || step.lane != 0;
    const cudaStream_t lane = is_aside ? lanes.stream(step.device, step.lane) : stream;
    if (is_aside && step.opens_lane) require_success(cudaStreamWaitEvent(lane, entry, 0));
    for (const size_t earlier : step.waits) {
      require_success(cudaStreamWaitEvent(lane, lanes.event(steps_[earlier].device, earlier), 0));
    }
    if (step.replay != nullptr) step.replay(lane);
    if (step.is_awaited || (is_aside && step.closes_lane)) lanes.record(step.device, i, lane);
    if (is_aside && step.closes_lane) ends.push_back(lanes.event(step.device, i));
  }
  for (const cudaEvent_t end : ends) require_success(cudaStreamWaitEvent(stream, end, 0));
}

void Plan::queue(cudaStream_t stream, Lanes& lanes) const {
  if (steps_.empty()) return;
  const int home = steps_[0].device, device = device_of(stream);
  if (device == home) return queue_at_home(stream, lanes);
  const cudaStream_t at_home = lanes.stream(home, 0);
  require_success(cudaStreamWaitEvent(at_home, lanes.record(device, bridge_event, stream), 0));
  queue_at_home(at_home, lanes);
  require_success(cudaStreamWaitEvent(stream, lanes.record(home, bridge_event, at_home), 0));
}

}  // namespace lockstep::detail::graphs
