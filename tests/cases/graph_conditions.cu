// Nodes whose bodies run if, or while, a kernel says so.
#include "graph_report.hpp"

static int* cell;

static __global__ void set_if_below(cudaGraphConditionalHandle handle, const int* number, int limit, unsigned value) {
  cudaGraphSetConditional(handle, *number < limit ? value : 0);
}

static cudaGraphNode_t add_test(cudaGraph_t graph, const std::vector<cudaGraphNode_t>& before,
                                cudaGraphConditionalHandle handle, int limit, unsigned value = 1) {
  void* arguments[] = {&handle, &cell, &limit, &value};
  const cudaKernelNodeParams test{reinterpret_cast<void*>(set_if_below), 1, 1, 0, arguments, nullptr};
  cudaGraphNode_t node = nullptr;
  cudaGraphAddKernelNode(&node, graph, before.data(), before.size(), &test);
  return node;
}

// Gives the bodies. `node` is the one before, if there is one, and becomes the new one.
static cudaGraph_t* add_conditional(cudaGraph_t graph, cudaGraphNode_t& node, cudaGraphConditionalHandle handle,
                                    cudaGraphConditionalNodeType type, unsigned size) {
  cudaGraphNodeParams parameters{};
  parameters.type = cudaGraphNodeTypeConditional;
  parameters.conditional = {handle, type, size, nullptr};
  const cudaGraphNode_t before = node;
  SHOW(cudaGraphAddNode(&node, graph, before != nullptr ? &before : nullptr, nullptr, before != nullptr ? 1 : 0,
                        &parameters));
  return parameters.conditional.phGraph_out;
}

static void choose(cudaGraphConditionalNodeType type, unsigned size, unsigned value) {
  cudaGraph_t graph = nullptr;
  cudaGraphConditionalHandle handle = 0;
  cudaGraphCreate(&graph, 0);
  cudaGraphConditionalHandleCreate(&handle, graph);
  cudaGraphNode_t node = add_test(graph, {}, handle, 1, value);
  const cudaGraph_t* bodies = add_conditional(graph, node, handle, type, size);
  for (unsigned i = 0; i < size; ++i) add_append(bodies[i], {}, cell, static_cast<int>(i) + 1);
  add_append(graph, {node}, cell, 9);
  std::printf("type %d with %u bodies on %u: %d\n", type, size, value, run(instantiate(graph), cell));
}

// The loop's condition starts as true in each launch, and its body holds another condition.
static void loop() {
  cudaGraph_t graph = nullptr;
  cudaGraphConditionalHandle goes_on = 0, is_early = 0;
  cudaGraphCreate(&graph, 0);
  cudaGraphConditionalHandleCreate(&goes_on, graph, 1, cudaGraphCondAssignDefault);
  cudaGraphNode_t node = nullptr;
  const cudaGraph_t body = add_conditional(graph, node, goes_on, cudaGraphCondTypeWhile, 1)[0];
  add_append(graph, {node}, cell, 9);
  cudaGraphConditionalHandleCreate(&is_early, body);
  node = add_test(body, {add_append(body, {}, cell, 1)}, is_early, 100);
  add_append(add_conditional(body, node, is_early, cudaGraphCondTypeIf, 1)[0], {}, cell, 2);
  add_test(body, {node}, goes_on, 10000);
  const cudaGraphExec_t program = instantiate(graph);
  for (int round = 0; round < 2; ++round) VALUE(run(program, cell));
}

int main() {
  cudaMalloc(&cell, sizeof *cell);
  for (const unsigned value : {0, 2}) {
    choose(cudaGraphCondTypeIf, 1, value);
    choose(cudaGraphCondTypeIf, 2, value);
    choose(cudaGraphCondTypeSwitch, 2, value);
    choose(cudaGraphCondTypeSwitch, 3, value);
  }
  loop();
}
