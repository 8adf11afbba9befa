// What the cases on graphs share: a kernel that shows the order of its launches, and ways to build and print a graph.
#pragma once

#include <vector>

#include "runtime_report.hpp"

static __global__ void append(int* number, int digit) { *number = static_cast<int>(10U * *number + digit); }

struct Append {
  Append(int* target, int last_digit) : number(target), digit(last_digit) {
    parameters.func = reinterpret_cast<void*>(append);
    parameters.kernelParams = arguments;
  }
  Append(const Append&) = delete;

  int* number;
  int digit;
  void* arguments[2] = {&number, &digit};
  cudaKernelNodeParams parameters{};
};

inline cudaGraphNode_t add_append(cudaGraph_t graph, const std::vector<cudaGraphNode_t>& after, int* number,
                                  int digit) {
  cudaGraphNode_t node = nullptr;
  const Append launch(number, digit);
  cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &launch.parameters);
  return node;
}

inline cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t program = nullptr;
  const cudaError_t result = cudaGraphInstantiate(&program, graph);
  if (result != cudaSuccess) report("instantiate", result);
  return program;
}

// What a launch makes of a number that starts as zero.
inline int run(cudaGraphExec_t program, int* number, cudaStream_t stream = nullptr) {
  int result = -1;
  cudaMemsetAsync(number, 0, sizeof result, stream);
  const cudaError_t error = cudaGraphLaunch(program, stream);
  if (error != cudaSuccess) report("launch", error);
  cudaMemcpyAsync(&result, number, sizeof result, cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  return result;
}

inline std::vector<cudaGraphNode_t> nodes_of(cudaGraph_t graph) {
  size_t count = 0;
  cudaGraphGetNodes(graph, nullptr, &count);
  std::vector<cudaGraphNode_t> nodes(count);
  if (count != 0) cudaGraphGetNodes(graph, nodes.data(), &count);
  return nodes;
}

// Ends the line with each node's type and its number of dependencies.
inline void print_shape(cudaGraph_t graph) {
  for (const cudaGraphNode_t node : graph != nullptr ? nodes_of(graph) : std::vector<cudaGraphNode_t>()) {
    cudaGraphNodeType type = cudaGraphNodeTypeCount;
    size_t count = 0;
    cudaGraphNodeGetType(node, &type);
    cudaGraphNodeGetDependencies(node, nullptr, nullptr, &count);
    std::printf(" %d/%zu", type, count);
  }
  std::printf("\n");
}
