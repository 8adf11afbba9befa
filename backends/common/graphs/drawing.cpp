// cudaGraphDebugDotPrint, which writes a graph for Graphviz.
#include <filesystem>
#include <fstream>
#include <sstream>

#include "graph.hpp"

using namespace lockstep::detail::graphs;

namespace {

// Kernels' names are mangled, so none needs quoting.
void describe(std::ostream& text, const Action& action, bool has_details) {
  static constexpr const char* kinds[std::variant_size_v<Action>] = {
      "EMPTY", "KERNEL",     "KERNEL",       "MEMCPY",    "MEMSET",   "HOST",
      "GRAPH", "EVENT_WAIT", "EVENT_RECORD", "MEM_ALLOC", "MEM_FREE", "CONDITIONAL"};
  text << kinds[action.index()];
  if (const auto* library_call = std::get_if<LibraryCall>(&action)) text << "\\n" << library_call->name;
  const auto* launch = std::get_if<Launch>(&action);
  if (launch != nullptr) text << "\\n" << signature_of(launch->kernel).name;
  if (!has_details) return;
  if (launch != nullptr) {
    text << "\\n<<<";
    for (const dim3 size : {launch->grid, launch->block})
      text << '(' << size.x << ',' << size.y << ',' << size.z << "), ";
    text << launch->shared_bytes << ">>>";
  } else if (const auto* copied = std::get_if<CopyAction>(&action)) {
    const Copy& rows = copied->rows;
    text << "\\n" << rows.width * rows.height * rows.depth << " bytes from " << rows.from << " to " << rows.to;
  } else if (const auto* filled = std::get_if<SetAction>(&action)) {
    const cudaMemsetParams& rows = filled->parameters;
    text << "\\n" << rows.width * rows.height * filled->depth << " times " << rows.value << " at " << rows.dst;
  } else if (const auto* allocate = std::get_if<Allocate>(&action)) {
    text << "\\n" << allocate->bytes << " bytes";
  }
}

void draw(std::ostream& text, const Graph& graph, bool has_details) {
  for (const auto& node : graph.nodes) {
    text << '"' << node->handle << "\" [shape=box, label=\"";
    describe(text, node->action, has_details);
    text << "\"];\n";
    for (const Node* earlier : node->before) text << '"' << earlier->handle << "\" -> \"" << node->handle << "\";\n";
    for (const auto& inner : graphs_in(node->action)) {
      text << "subgraph cluster_" << inner->handle << " {\n";
      draw(text, *inner, has_details);
      text << "}\n";
      if (inner->nodes.empty()) continue;
      text << '"' << node->handle << "\" -> \"" << inner->nodes[0]->handle << "\" [style=dotted];\n";
    }
  }
}

}  // namespace

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned flags) {
  return with_graphs([&] {
    require(path != nullptr);
    std::ostringstream text;
    text << "digraph {\n";
    draw(text, find_graph(graph), flags != 0);
    text << "}\n";
    // A file is replaced whole. A terminal or a pipe is written to.
    const bool is_replaced = std::filesystem::symlink_status(path).type() <= std::filesystem::file_type::regular;
    const std::string draft = std::string(path) + (is_replaced ? ".part" : "");
    const bool is_written = (std::ofstream(draft) << text.str()).flush().good();
    if (is_replaced && !is_written) std::filesystem::remove(draft);
    require(is_written, cudaErrorOperatingSystem);
    if (is_replaced) std::filesystem::rename(draft, path);
  });
}
