// The API for instantiating, launching and updating graphs.
#include "executable.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "../runtime/on_device.hpp"
#include "plan.hpp"

namespace lockstep::detail::graphs {

// What a thread that launches needs. It waits for its turn without the graphs' lock, since a full stream may block it.
struct Player {
  std::mutex turn;
  Lanes lanes;
  cudaStream_t last_stream = nullptr;
};

struct Executable {
  std::shared_ptr<Graph> graph;
  unsigned long long flags = 0;
  std::unordered_map<cudaGraphNode_t, Node*> by_original;
  std::shared_ptr<Plan> plan;  // Made by the first launch after a change.
  std::shared_ptr<Player> player = std::make_shared<Player>();
  // Recorded after each launch.
  cudaEvent_t done = nullptr;
  int device = current();
};

using Executables = std::map<cudaGraphExec_t, std::shared_ptr<Executable>>;

namespace {

// A number that plans leave free.
constexpr size_t done_event = SIZE_MAX - 2;

const std::shared_ptr<Executable>& find_executable(cudaGraphExec_t handle) {
  return entry_of(shared<Executables>(), handle);
}

References references_of(const Graph& graph) {
  References all = graph.references;
  for (const auto& node : graph.nodes) {
    for (const auto& inner : graphs_in(node->action)) all.merge(references_of(*inner));
  }
  return all;
}

// Lets go of the plan and these references, as soon as the queued launches are done.
void retire(Executable& executable, References references) {
  const std::shared_ptr<Plan> plan = std::move(executable.plan);
  const bool keeps_plan = plan != nullptr && plan->is_needed_by_launches();
  if (executable.done == nullptr || (!keeps_plan && references.empty())) return;
  if (cudaEventQuery(executable.done) != cudaErrorNotReady) return;
  if (keeps_plan) keep_until(executable.device, executable.done, {plan, executable.player});
  if (references.empty()) return;
  // A new stream is not full, so this does not wait with the lock.
  Lanes lanes;
  const cudaStream_t aside = lanes.stream(executable.device, 0);
  require_success(cudaStreamWaitEvent(aside, executable.done, 0));
  const cudaHostFn_t release = [](void* held) { delete static_cast<References*>(held); };
  require_success(cudaLaunchHostFunc(aside, release, new References(std::move(references))));
}

// No graph inside has a cycle, and the body of a conditional node has only work for the device.
void require_bodies(const Graph& graph) {
  for (const Node* node : graph.all_nodes()) {
    for (const auto& inner : graphs_in(node->action)) inner->sorted();
    if (!std::holds_alternative<Conditional>(node->action)) continue;
    for (const auto& body : graphs_in(node->action)) {
      for (const Node* held : body->all_nodes()) {
        const cudaGraphNodeType type = type_of(held->action);
        require(type != cudaGraphNodeTypeHost &&
                (type < cudaGraphNodeTypeWaitEvent || type > cudaGraphNodeTypeMemFree));
      }
    }
  }
}

void add_twins(const Graph& clone, std::unordered_map<cudaGraphNode_t, Node*>& by_original) {
  for (const auto& [original, twin] : clone.twins) {
    Node& node = *(by_original[original] = &find_node(twin));
    for (const auto& inner : graphs_in(node.action)) add_twins(*inner, by_original);
  }
}

cudaGraphExec_t instantiate(Graph& graph, unsigned long long flags, cudaGraphInstantiateResult& result) {
  result = cudaGraphInstantiateError;
  require(flags < 2 * cudaGraphInstantiateFlagUseNodePriority);
  require((flags & cudaGraphInstantiateFlagDeviceLaunch) == 0, cudaErrorNotSupported);
  require((!graph.has_memory_nodes() && graph.conditions.empty()) || graph.instance.expired(), cudaErrorNotSupported);
  result = cudaGraphInstantiateInvalidStructure;
  graph.sorted();
  require_bodies(graph);
  release_finished();
  auto executable = std::make_shared<Executable>();
  executable->graph = graph.clone();
  executable->flags = flags & ~static_cast<unsigned long long>(cudaGraphInstantiateFlagUpload);
  add_twins(*executable->graph, executable->by_original);
  graph.instance = executable->graph;
  const auto handle = Handles::make<cudaGraphExec_t>();
  shared<Executables>()[handle] = std::move(executable);
  result = cudaGraphInstantiateSuccess;
  return handle;
}

std::shared_ptr<Plan> plan_of(Executable& executable) {
  if (executable.plan == nullptr) executable.plan = std::make_shared<Plan>(*executable.graph);
  return executable.plan;
}

// It gives up the lock.
void load_kernels(const Executable& executable, std::unique_lock<std::recursive_mutex>& lock) {
  std::vector<std::pair<const void*, dim3>> kernels;
  if (executable.plan == nullptr) {
    for (const Node* node : executable.graph->all_nodes()) {
      if (const auto* launch = std::get_if<Launch>(&node->action)) kernels.emplace_back(launch->kernel, launch->block);
    }
  }
  lock.unlock();
  for (const auto& [kernel, block] : kernels) load_kernel(kernel, block);
}

// Launches of one executable take turns, whatever their streams.
void launch(cudaGraphExec_t handle, cudaStream_t stream) {
  const Relaxed relaxed;
  std::unique_lock lock(graph_mutex());
  const std::shared_ptr<Player> player = find_executable(handle)->player;
  require_uncaptured(stream);
  load_kernels(*find_executable(handle), lock);
  const std::lock_guard turn(player->turn);
  lock.lock();
  Executable& executable = *find_executable(handle);
  const int device = device_of(stream);
  const std::shared_ptr<Plan> plan = plan_of(executable);
  note_launch(plan->uses(), (executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0);
  const cudaEvent_t earlier = std::exchange(executable.done, player->lanes.event(device, done_event));
  const bool was_here = std::exchange(executable.device, device) == device;
  lock.unlock();

  const bool follows =
      std::exchange(player->last_stream, stream) == stream && was_here && stream != cudaStreamPerThread;
  if (earlier != nullptr && !follows) require_success(cudaStreamWaitEvent(stream, earlier, 0));
  plan->queue(stream, player->lanes);
  player->lanes.record(device, done_event, stream);
}

std::vector<Node*> ends_of(const Graph& graph) {
  std::vector<Node*> ends;
  for (const auto& node : graph.nodes) {
    if (node->after.empty()) ends.push_back(node.get());
  }
  return ends;
}

// Two graphs' nodes are paired from their ends backwards, each node's dependencies in the order that they were given.
class Pairing {
 public:
  cudaGraphExecUpdateResultInfo match(Graph& graph, const Graph& source) {
    if (graph.nodes.size() != source.nodes.size()) return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
    graphs_.emplace_back(&graph, &source);
    const size_t first = nodes_.size();
    const std::vector<Node*> ends = ends_of(source);
    if (!pair(ends_of(graph), ends)) return changed(ends.empty() ? nullptr : ends[0]);
    for (size_t i = first; i < nodes_.size(); ++i) {
      const auto [own, other] = nodes_[i];
      if (!pair(own->before, other->before)) return changed(other);
    }
    const size_t end = nodes_.size();
    for (size_t i = first; i < end; ++i) {
      const auto [own, other] = nodes_[i];
      if (type_of(own->action) != type_of(other->action)) {
        return {cudaGraphExecUpdateErrorNodeTypeChanged, other->handle, nullptr};
      }
      const auto inner = graphs_in(own->action), others = graphs_in(other->action);
      if (inner.size() != others.size()) return changed(other);
      for (size_t body = 0; body < inner.size(); ++body) {
        const cudaGraphExecUpdateResultInfo info = match(*inner[body], *others[body]);
        if (info.result != cudaGraphExecUpdateSuccess) return info;
      }
    }
    return {};
  }

  void assign() const {
    for (const auto& [own, other] : graphs_) {
      own->references = other->references;
      own->conditions = other->conditions;
    }
    for (const auto& [own, other] : nodes_) {
      own->device = other->device;
      if (auto* conditional = std::get_if<Conditional>(&own->action)) {
        conditional->value = std::get<Conditional>(other->action).value;
        conditional->type = std::get<Conditional>(other->action).type;
      } else if (!std::holds_alternative<Child>(own->action)) {
        own->action = other->action;
      }
    }
  }

 private:
  static cudaGraphExecUpdateResultInfo changed(const Node* node) {
    return {cudaGraphExecUpdateErrorTopologyChanged, node != nullptr ? node->handle : nullptr, nullptr};
  }

  bool pair(const std::vector<Node*>& own, const std::vector<Node*>& others) {
    if (own.size() != others.size()) return false;
    for (size_t i = 0; i < own.size(); ++i) {
      const auto [entry, is_new] = partners_.emplace(own[i], others[i]);
      if (entry->second != others[i] || partners_.emplace(others[i], own[i]).first->second != own[i]) return false;
      if (is_new) nodes_.emplace_back(own[i], others[i]);
    }
    return true;
  }

  std::vector<std::pair<Graph*, const Graph*>> graphs_;
  std::vector<std::pair<Node*, const Node*>> nodes_;
  std::unordered_map<const Node*, const Node*> partners_;
};

Node& switchable(Node& node) {
  require(type_of(node.action) <= cudaGraphNodeTypeMemset);
  return node;
}

}  // namespace

cudaGraphExecUpdateResultInfo update(Graph& graph, const Graph& source) {
  Pairing pairing;
  const cudaGraphExecUpdateResultInfo info = pairing.match(graph, source);
  if (info.result == cudaGraphExecUpdateSuccess) pairing.assign();
  return info;
}

void change_executable(cudaGraphExec_t executable, cudaGraphNode_t original, const std::function<void(Node&)>& change) {
  Executable& found = *find_executable(executable);
  Node& node = *entry_of(found.by_original, original);
  References references;
  for (const auto& inner : graphs_in(node.action)) references.merge(references_of(*inner));
  const OnDevice on_device(node.device);
  change(node);
  retire(found, std::move(references));
}

std::set<const void*> kernels_of_executables() {
  std::set<const void*> kernels;
  for (const auto& [handle, executable] : shared<Executables>()) {
    for (const Node* node : executable->graph->all_nodes()) {
      if (const auto* launch = std::get_if<Launch>(&node->action)) kernels.insert(launch->kernel);
    }
  }
  return kernels;
}

void destroy_executables_of(int device) {
  Executables& all = shared<Executables>();
  for (auto entry = all.begin(); entry != all.end();) {
    const Executable& executable = *entry->second;
    const std::vector<Node*> nodes = executable.graph->all_nodes();
    const bool goes = executable.device == device ||
                      std::any_of(nodes.begin(), nodes.end(), [&](const Node* node) { return node->device == device; });
    entry = goes ? all.erase(entry) : std::next(entry);
  }
}

}  // namespace lockstep::detail::graphs

using namespace lockstep::detail::graphs;

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return with_graphs([&] {
    require(executable != nullptr && (flags & cudaGraphInstantiateFlagUpload) == 0);
    cudaGraphInstantiateResult result{};
    *executable = instantiate(find_graph(graph), flags, result);
  });
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  return with_graphs([&] {
    require(executable != nullptr);
    output(parameters).errNode_out = nullptr;
    *executable = instantiate(find_graph(graph), parameters->flags, parameters->result_out);
  });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return with_graphs([&] { output(flags) = find_executable(executable)->flags; });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info) {
  return with_graphs([&] {
    Executable& found = *find_executable(executable);
    const Graph& source = find_graph(graph);
    output(info) = {cudaGraphExecUpdateError, nullptr, nullptr};
    require_bodies(source);
    References references = references_of(*found.graph);
    *info = update(*found.graph, source);
    require(info->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    retire(found, std::move(references));
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned is_enabled) {
  return with_graphs(
      [&] { change_executable(executable, node, [&](Node& own) { switchable(own).is_enabled = is_enabled != 0; }); });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned* is_enabled) {
  return with_graphs([&] {
    output(is_enabled) = switchable(*entry_of(find_executable(executable)->by_original, node)).is_enabled ? 1 : 0;
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return call([&] {
    const Relaxed relaxed;
    std::unique_lock lock(graph_mutex());
    require_uncaptured(stream);
    load_kernels(*find_executable(executable), lock);
    lock.lock();
    plan_of(*find_executable(executable));
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return call([&] { launch(executable, stream); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return with_graphs([&] {
    const std::shared_ptr<Executable> found = find_executable(executable);
    shared<Executables>().erase(executable);
    retire(*found, references_of(*found->graph));
  });
}
