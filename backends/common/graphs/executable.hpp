// Graphs that are ready to launch.
#pragma once

#include <functional>
#include <set>

#include "graph.hpp"

namespace lockstep::detail::graphs {

// Calls `change` with the executable's own copy of a node. Launches that are queued already stay as they were.
void change_executable(cudaGraphExec_t executable, cudaGraphNode_t original, const std::function<void(Node&)>& change);

// Gives the nodes of `graph` what those of `source` do, unless the two differ in shape. The result says how they do.
cudaGraphExecUpdateResultInfo update(Graph& graph, const Graph& source);

// The kernels that some executable launches.
std::set<const void*> kernels_of_executables();

void destroy_executables_of(int device);

}  // namespace lockstep::detail::graphs
