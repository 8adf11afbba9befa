// Graphs, their nodes, and what each node does. One lock guards them all.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <variant>

#include "../runtime/calls.hpp"
#include "backend.hpp"

namespace lockstep::detail::graphs {

using namespace runtime;

struct Graph;
struct Block;

struct Nothing {};

// To a program it is a kernel's node, as the kernels of NVIDIA's libraries are.
struct LibraryCall {
  const char* name;
  Replay replay;
};

struct CopyAction {
  cudaMemcpy3DParms parameters;
  Copy rows;
};

struct SetAction {
  cudaMemsetParams parameters;
  size_t depth = 1, rows_per_slice = 0;
};

struct Child {
  std::shared_ptr<Graph> graph;
};

struct Wait {
  cudaEvent_t event;
};

struct Record {
  cudaEvent_t event;
};

struct Allocate {
  std::shared_ptr<Block> block;
  size_t bytes;
  std::vector<cudaMemAccessDesc> accesses;
};

struct Free {
  std::shared_ptr<Block> block;
};

struct Conditional {
  std::shared_ptr<Block> value;
  cudaGraphConditionalNodeType type;
  std::vector<std::shared_ptr<Graph>> bodies;
  std::vector<cudaGraph_t> handles;  // The program reads these.
};

using Action = std::variant<Nothing, Launch, LibraryCall, CopyAction, SetAction, cudaHostNodeParams, Child, Wait,
                            Record, Allocate, Free, Conditional>;

cudaGraphNodeType type_of(const Action& action);

// The graphs that a node holds.
std::vector<std::shared_ptr<Graph>> graphs_in(const Action& action);

struct Node {
  Node(Graph& owner, Action its_action, int its_device);
  Node(const Node&) = delete;
  ~Node();

  Graph& graph;
  Action action;
  int device;
  cudaGraphNode_t handle;
  std::vector<Node*> before, after;
  bool is_enabled = true;
};

// A user object is destroyed when the last of these goes.
struct Reference {
  std::shared_ptr<void> object;
  unsigned long long count;
};
using References = std::map<cudaUserObject_t, Reference>;

// What a kernel sets, and a conditional node reads.
struct Condition {
  std::shared_ptr<Block> value;
  unsigned initial;
  bool is_reset;  // At each launch.
};

struct Graph {
  Graph();
  Graph(const Graph&) = delete;
  ~Graph();

  Node& add(Action action, const std::vector<Node*>& before, int device);
  // Each of these handles must be one of this graph's, and differ from the others.
  std::vector<Node*> find(const cudaGraphNode_t* handles, size_t count) const;
  // Those of the graphs that its nodes hold too.
  std::vector<Node*> all_nodes() const;
  bool has_memory_nodes() const;
  std::shared_ptr<Graph> clone() const;
  // Each node follows those that it depends on. Throws if they form a cycle.
  std::vector<Node*> sorted() const;

  cudaGraph_t handle;
  std::vector<std::unique_ptr<Node>> nodes;
  References references;
  std::vector<Condition> conditions;
  std::set<const Block*> blocks;      // Those that its nodes allocate or free.
  std::set<const Node*> spare_frees;  // Nodes that free a block of its own, which no other has taken since.
  std::map<cudaGraphNode_t, cudaGraphNode_t> twins;  // If it is a clone, by the original's nodes.
  std::weak_ptr<void> instance;
  int captures = 0;
};

std::recursive_mutex& graph_mutex();

// The graphs' own calls of the runtime API are those of a thread in relaxed mode.
class Relaxed {
 public:
  Relaxed();
  Relaxed(const Relaxed&) = delete;
  ~Relaxed();

 private:
  cudaStreamCaptureMode before_;
};

// For a function of the API.
template <class Body>
cudaError_t with_graphs(Body body) {
  return call([&] {
    const std::lock_guard lock(graph_mutex());
    const Relaxed relaxed;
    return body();
  });
}

// Inline, so that a program and its shared libraries have one between them. It is never destroyed.
template <class State>
inline State& shared() {
  static auto* const state = new State();
  return *state;
}

struct Handles {
  uintptr_t last = 4096;

  // None is used twice, so a stale one gives an error.
  template <class Handle>
  static Handle make() {
    return reinterpret_cast<Handle>(shared<Handles>().last += 16);  // NOLINT(performance-no-int-to-ptr)
  }
};

template <class Table, class Key>
auto& entry_of(Table& table, Key key) {
  const auto entry = table.find(key);
  require(entry != table.end());
  return entry->second;
}

Graph& find_graph(cudaGraph_t handle);
Node& find_node(cudaGraphNode_t handle);
// For a graph that is to be destroyed, with those inside it.
void require_no_capture(const Graph& graph);
// The graph is the program's until it destroys it.
cudaGraph_t give_to_program(std::shared_ptr<Graph> graph);
std::shared_ptr<Graph> take_from_program(cudaGraph_t handle);

template <class Kind>
Kind& action_of(Node& node) {
  require(std::holds_alternative<Kind>(node.action));
  return std::get<Kind>(node.action);
}

// Every edge is a full dependency, which is all that any other kind allows for.
void require_known_edges(const cudaGraphEdgeData* edges, size_t count);

inline int current() { return device_of(nullptr); }

}  // namespace lockstep::detail::graphs
