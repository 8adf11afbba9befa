// Graphs, and the API for their structure.
#include "graph.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace lockstep::detail::graphs {

struct Registry {
  std::recursive_mutex mutex;
  std::unordered_map<cudaGraph_t, Graph*> graphs;
  std::unordered_map<cudaGraphNode_t, Node*> nodes;
  std::unordered_map<cudaGraph_t, std::shared_ptr<Graph>> owned;  // By the program, and not by a node.
};

std::recursive_mutex& graph_mutex() { return shared<Registry>().mutex; }

Graph& find_graph(cudaGraph_t handle) { return *entry_of(shared<Registry>().graphs, handle); }

Node& find_node(cudaGraphNode_t handle) { return *entry_of(shared<Registry>().nodes, handle); }

cudaGraph_t give_to_program(std::shared_ptr<Graph> graph) {
  const cudaGraph_t handle = graph->handle;
  shared<Registry>().owned[handle] = std::move(graph);
  return handle;
}

void require_no_capture(const Graph& graph) {
  require(graph.captures == 0, cudaErrorIllegalState);
  for (const auto& node : graph.nodes) {
    for (const auto& inner : graphs_in(node->action)) require_no_capture(*inner);
  }
}

std::shared_ptr<Graph> take_from_program(cudaGraph_t handle) {
  std::shared_ptr<Graph> graph = entry_of(shared<Registry>().owned, handle);
  require_no_capture(*graph);
  shared<Registry>().owned.erase(handle);
  return graph;
}

cudaGraphNodeType type_of(const Action& action) {
  static constexpr cudaGraphNodeType types[std::variant_size_v<Action>] = {
      cudaGraphNodeTypeEmpty,       cudaGraphNodeTypeKernel,   cudaGraphNodeTypeKernel,  cudaGraphNodeTypeMemcpy,
      cudaGraphNodeTypeMemset,      cudaGraphNodeTypeHost,     cudaGraphNodeTypeGraph,   cudaGraphNodeTypeWaitEvent,
      cudaGraphNodeTypeEventRecord, cudaGraphNodeTypeMemAlloc, cudaGraphNodeTypeMemFree, cudaGraphNodeTypeConditional};
  return types[action.index()];
}

std::vector<std::shared_ptr<Graph>> graphs_in(const Action& action) {
  if (const auto* child = std::get_if<Child>(&action)) return {child->graph};
  if (const auto* conditional = std::get_if<Conditional>(&action)) return conditional->bodies;
  return {};
}

Node::Node(Graph& owner, Action its_action, int its_device)
    : graph(owner), action(std::move(its_action)), device(its_device), handle(Handles::make<cudaGraphNode_t>()) {
  shared<Registry>().nodes[handle] = this;
}

Node::~Node() { shared<Registry>().nodes.erase(handle); }

Graph::Graph() : handle(Handles::make<cudaGraph_t>()) { shared<Registry>().graphs[handle] = this; }

Graph::~Graph() { shared<Registry>().graphs.erase(handle); }

namespace {

void connect(Node& from, Node& to) {
  from.after.push_back(&to);
  to.before.push_back(&from);
}

bool are_connected(const Node& from, const Node& to) {
  return std::find(to.before.begin(), to.before.end(), &from) != to.before.end();
}

void disconnect(Node& from, Node& to) {
  from.after.erase(std::find(from.after.begin(), from.after.end(), &to));
  to.before.erase(std::find(to.before.begin(), to.before.end(), &from));
}

// With no room, it tells how many there are. Room that is left over is cleared.
void list(const std::vector<Node*>& nodes, cudaGraphNode_t* room, cudaGraphEdgeData* edges, size_t* count) {
  require(count != nullptr && (room != nullptr ? *count != 0 : edges == nullptr));
  for (size_t i = 0; room != nullptr && i < *count; ++i) {
    room[i] = i < nodes.size() ? nodes[i]->handle : nullptr;
    if (edges != nullptr) edges[i] = {};
  }
  *count = room != nullptr ? std::min(*count, nodes.size()) : nodes.size();
}

template <class Test>
std::vector<Node*> nodes_where(const Graph& graph, Test test) {
  std::vector<Node*> nodes;
  for (const auto& node : graph.nodes) {
    if (test(*node)) nodes.push_back(node.get());
  }
  return nodes;
}

// All of the edges are changed, or none.
cudaError_t change_edges(cudaGraph_t handle, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                         const cudaGraphEdgeData* edges, size_t count, bool adds) {
  return with_graphs([&] {
    const Graph& graph = find_graph(handle);
    require(count == 0 || (from != nullptr && to != nullptr));
    require(adds || !graph.has_memory_nodes(), cudaErrorNotSupported);
    require_known_edges(edges, count);
    std::set<std::pair<Node*, Node*>> pairs;
    for (size_t i = 0; i < count; ++i) {
      Node *first = graph.find(from + i, 1)[0], *second = graph.find(to + i, 1)[0];
      require(first != second && are_connected(*first, *second) != adds && pairs.emplace(first, second).second);
    }
    for (size_t i = 0; i < count; ++i) (adds ? connect : disconnect)(find_node(from[i]), find_node(to[i]));
  });
}

}  // namespace

Node& Graph::add(Action action, const std::vector<Node*>& before, int device) {
  Node& node = *nodes.emplace_back(std::make_unique<Node>(*this, std::move(action), device));
  for (Node* earlier : before) connect(*earlier, node);
  return node;
}

std::vector<Node*> Graph::find(const cudaGraphNode_t* handles, size_t count) const {
  require(handles != nullptr || count == 0);
  std::vector<Node*> found;
  for (size_t i = 0; i < count; ++i) {
    Node* const node = &find_node(handles[i]);
    require(&node->graph == this && std::find(found.begin(), found.end(), node) == found.end());
    found.push_back(node);
  }
  return found;
}

std::vector<Node*> Graph::all_nodes() const {
  std::vector<Node*> all;
  for (const auto& node : nodes) {
    all.push_back(node.get());
    for (const auto& inner : graphs_in(node->action)) {
      for (Node* held : inner->all_nodes()) all.push_back(held);
    }
  }
  return all;
}

bool Graph::has_memory_nodes() const { return !blocks.empty(); }

std::shared_ptr<Graph> Graph::clone() const {
  auto copy = std::make_shared<Graph>();
  copy->references = references;
  copy->conditions = conditions;
  std::unordered_map<const Node*, Node*> twins;
  for (const auto& node : nodes) {
    Node& twin = *(twins[node.get()] = &copy->add(node->action, {}, node->device));
    copy->twins[node->handle] = twin.handle;
    if (auto* child = std::get_if<Child>(&twin.action)) child->graph = child->graph->clone();
    if (auto* conditional = std::get_if<Conditional>(&twin.action)) {
      for (auto& body : conditional->bodies) body = body->clone();
    }
  }
  for (const auto& node : nodes) {
    for (const Node* earlier : node->before) connect(*twins[earlier], *twins[node.get()]);
  }
  return copy;
}

std::vector<Node*> Graph::sorted() const {
  std::vector<Node*> order = nodes_where(*this, [](const Node& node) { return node.before.empty(); });
  std::unordered_map<const Node*, size_t> arrivals;
  for (size_t i = 0; i < order.size(); ++i) {
    for (Node* later : order[i]->after) {
      if (later->before.size() == 1 || ++arrivals[later] == later->before.size()) order.push_back(later);
    }
  }
  require(order.size() == nodes.size());
  return order;
}

void require_known_edges(const cudaGraphEdgeData* edges, size_t count) {
  for (size_t i = 0; edges != nullptr && i < count; ++i) {
    require(edges[i].type <= cudaGraphDependencyTypeProgrammatic && edges[i].to_port == 0);
    // Kernels that are joined at the first one's start may wait for each other.
    require(edges[i].from_port <= cudaGraphKernelNodePortProgrammatic, cudaErrorNotSupported);
  }
}

}  // namespace lockstep::detail::graphs

using namespace lockstep::detail::graphs;

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return with_graphs([&] {
    require(graph != nullptr && flags == 0);
    *graph = give_to_program(std::make_shared<Graph>());
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return with_graphs([&] {
    const Graph& found = find_graph(graph);
    require(clone != nullptr);
    require(!found.has_memory_nodes() && found.conditions.empty(), cudaErrorNotSupported);
    *clone = give_to_program(found.clone());
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return with_graphs([&] { take_from_program(graph); });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return with_graphs([&] {
    Node& found = find_node(node);
    auto& nodes = found.graph.nodes;
    require(!found.graph.has_memory_nodes(), cudaErrorNotSupported);
    for (const auto& inner : graphs_in(found.action)) require_no_capture(*inner);
    while (!found.before.empty()) disconnect(*found.before.back(), found);
    while (!found.after.empty()) disconnect(found, *found.after.back());
    nodes.erase(std::find_if(nodes.begin(), nodes.end(), [&](const auto& one) { return one.get() == &found; }));
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t original, cudaGraph_t clone) {
  return with_graphs([&] { output(found) = find_node(entry_of(find_graph(clone).twins, original)).handle; });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return with_graphs([&] { output(type) = type_of(find_node(node).action); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return with_graphs(
      [&] { list(nodes_where(find_graph(graph), [](const Node&) { return true; }), nodes, nullptr, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return with_graphs([&] {
    list(nodes_where(find_graph(graph), [](const Node& node) { return node.before.empty(); }), nodes, nullptr, count);
  });
}

cudaError_t cudaGraphGetEdges_v2(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                 cudaGraphEdgeData* edges, size_t* count) {
  return with_graphs([&] {
    std::vector<Node*> firsts, seconds;
    for (const auto& node : find_graph(graph).nodes) {
      firsts.insert(firsts.end(), node->before.begin(), node->before.end());
      seconds.resize(firsts.size(), node.get());
    }
    require((from == nullptr) == (to == nullptr));
    size_t room = input(count);
    list(firsts, from, edges, &room);
    list(seconds, to, edges, count);
  });
}

cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges,
                                            size_t* count) {
  return with_graphs([&] { list(find_node(node).before, nodes, edges, count); });
}

cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges,
                                              size_t* count) {
  return with_graphs([&] { list(find_node(node).after, nodes, edges, count); });
}

cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* edges, size_t count) {
  return change_edges(graph, from, to, edges, count, true);
}

cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                           const cudaGraphEdgeData* edges, size_t count) {
  return change_edges(graph, from, to, edges, count, false);
}
