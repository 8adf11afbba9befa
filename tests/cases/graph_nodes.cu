// Graphs that are built by hand: their edges, each kind of node, updates, memory and the objects that they own.
#include <atomic>
#include <cstring>
#include <thread>

#include "graph_report.hpp"

static int* cells;
__device__ int variable[4];

static __global__ void subtract(int* number, int amount) { *number -= amount; }
static __global__ void add_from(int* number, const int* amount) { atomicAdd(number, *amount); }

static cudaGraph_t new_graph() {
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  return graph;
}

static cudaGraph_t chain(std::initializer_list<int> digits) {
  const cudaGraph_t graph = new_graph();
  std::vector<cudaGraphNode_t> last;
  for (const int digit : digits) last = {add_append(graph, last, cells, digit)};
  return graph;
}

static void edges() {
  cudaGraph_t graph = nullptr;
  SHOW(cudaGraphCreate(&graph, 1));
  graph = new_graph();
  VALUE(run(instantiate(graph), cells));
  cudaGraphNode_t node = nullptr, a = add_append(graph, {}, cells, 1), b = add_append(graph, {}, cells, 2);
  const cudaGraphNode_t foreign = nodes_of(chain({1}))[0], twins[] = {a, a};
  SHOW(cudaGraphAddEmptyNode(&node, graph, twins, 2));
  SHOW(cudaGraphAddEmptyNode(&node, graph, &foreign, 1));
  SHOW(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(nullptr, graph, nullptr, 0));
  SHOW(cudaGraphAddDependencies(graph, &b, &a, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &b, &a, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &a, &a, nullptr, 1));
  VALUE(run(instantiate(graph), cells));
  SHOW(cudaGraphAddDependencies(graph, &a, &b, nullptr, 1));
  cudaGraphExec_t program = nullptr;
  cudaGraphInstantiateParams parameters{};
  SHOW(cudaGraphInstantiateWithParams(&program, graph, &parameters));
  VALUE(parameters.result_out);
  SHOW(cudaGraphRemoveDependencies(graph, &b, &a, nullptr, 1));
  SHOW(cudaGraphRemoveDependencies(graph, &b, &a, nullptr, 1));
  SHOW(cudaGraphInstantiate(&program, graph, 1 << 10));
  SHOW(cudaGraphInstantiate(&program, graph, cudaGraphInstantiateFlagUpload));
  cudaGraphNode_t from[3] = {a, a, a}, to[3] = {a, a, a};
  size_t count = 3;
  SHOW(cudaGraphGetEdges(graph, from, to, nullptr, &count));
  VALUE(count == 1 && from[0] == a && to[0] == b && from[2] == nullptr);
  count = 1;
  SHOW(cudaGraphGetNodes(graph, from, &count));
  VALUE(count);
  count = 0;
  SHOW(cudaGraphGetNodes(graph, from, &count));
  SHOW(cudaGraphGetRootNodes(graph, nullptr, &count));
  VALUE(count);
  SHOW(cudaGraphNodeGetDependentNodes(a, to, nullptr, &count));
  VALUE(to[0] == b);
  cudaGraph_t clone = nullptr;
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphNodeFindInClone(&node, foreign, clone));
  SHOW(cudaGraphNodeFindInClone(&node, a, clone));
  SHOW(cudaGraphDestroyNode(node));
  VALUE(run(instantiate(clone), cells));
  program = instantiate(graph);
  SHOW(cudaGraphDestroy(graph));
  VALUE(run(program, cells));
  SHOW(cudaGraphExecDestroy(program));
  SHOW(cudaGraphDestroy(nullptr));
  SHOW(cudaGraphLaunch(nullptr, nullptr));
}

static void kernels() {
  const cudaGraph_t graph = chain({1, 2});
  cudaGraphNode_t node = nullptr;
  Append launch(cells, 7);
  launch.parameters.sharedMemBytes = 2000000;
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch.parameters));
  launch.parameters.sharedMemBytes = 0;
  launch.parameters.kernelParams = nullptr;
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch.parameters));
  // The arguments may come as one buffer.
  size_t bytes = sizeof launch.number + sizeof launch.digit, offset = 0;
  void* extra[] = {reinterpret_cast<void*>(1), &launch.number, reinterpret_cast<void*>(2), &bytes, nullptr};
  launch.parameters.extra = extra;
  node = nodes_of(graph)[1];
  SHOW(cudaGraphKernelNodeSetParams(node, &launch.parameters));
  const cudaGraphExec_t program = instantiate(graph);
  VALUE(run(program, cells));
  cudaKernelNodeParams found{};
  SHOW(cudaGraphKernelNodeGetParams(nodes_of(graph)[0], &found));
  VALUE(found.func == launch.parameters.func && *static_cast<int*>(found.kernelParams[1]) == 1);
  found.func = reinterpret_cast<void*>(subtract);
  SHOW(cudaGraphExecKernelNodeSetParams(program, node, &found));
  VALUE(run(program, cells));
  SHOW(cudaGraphExecKernelNodeSetParams(program, nodes_of(chain({1}))[0], &found));
  unsigned is_enabled = 9;
  SHOW(cudaGraphNodeSetEnabled(program, node, 0));
  SHOW(cudaGraphNodeGetEnabled(program, node, &is_enabled));
  VALUE(is_enabled);
  SHOW(cudaGraphExecKernelNodeSetParams(program, node, &found));
  VALUE(run(program, cells));
  cudaMemsetParams set{};
  SHOW(cudaGraphMemsetNodeGetParams(node, &set));
  cudaKernelNodeAttrValue value{};
  value.cooperative = 1;
  SHOW(cudaGraphKernelNodeGetAttribute(nodes_of(graph)[0], cudaKernelNodeAttributeCooperative, &value));
  VALUE(value.cooperative);
  const char* name = nullptr;
  SHOW(cudaFuncGetName(&name, reinterpret_cast<void*>(subtract)));
  VALUE(std::strstr(name, "8subtractPii") != nullptr);
  SHOW(cudaFuncGetParamInfo(reinterpret_cast<void*>(subtract), 1, &offset, &bytes));
  VALUE(offset * 100 + bytes);
  SHOW(cudaFuncGetParamInfo(reinterpret_cast<void*>(subtract), 2, &offset, &bytes));
}

static void copies_and_sets() {
  static int host[8] = {1, 2, 3, 4};
  const cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = nullptr, set_node = nullptr, last = nullptr;
  cudaMemsetParams set{cells, 16, 0x1234, 3, 2, 2};
  SHOW(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &set));
  set.elementSize = 1;
  SHOW(cudaGraphAddMemsetNode(&node, new_graph(), nullptr, 0, &set));
  set.elementSize = 2;
  SHOW(cudaGraphAddMemsetNode(&set_node, graph, nullptr, 0, &set));
  SHOW(cudaGraphAddMemcpyNode1D(&node, new_graph(), nullptr, 0, host, cells, 0, cudaMemcpyDefault));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, nullptr, cells, 4, cudaMemcpyDefault));
  SHOW(cudaGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, variable, host, 20, 0, cudaMemcpyHostToDevice));
  SHOW(cudaGraphAddMemcpyNodeToSymbol(&node, graph, &set_node, 1, variable, host, 12, 4, cudaMemcpyHostToDevice));
  SHOW(cudaGraphAddMemcpyNodeFromSymbol(&node, graph, &node, 1, cells + 1, variable, 8, 8, cudaMemcpyDeviceToDevice));
  SHOW(cudaGraphAddMemcpyNode1D(&last, graph, &node, 1, host, cells, 32, cudaMemcpyDeviceToHost));
  cudaMemcpy3DParms box{};
  SHOW(cudaGraphMemcpyNodeGetParams(last, &box));
  VALUE(box.dstPtr.ptr == host && box.extent.width == 32 && box.extent.height == 1);
  VALUE(box.kind);
  const cudaGraphExec_t program = instantiate(graph);
  const auto show = [&] {
    cudaMemset(cells, 0, 32);
    run(program, cells);
    for (const int word : host) std::printf(" %x", word);
    std::printf("\n");
  };
  show();
  set.value = 0x4321;
  SHOW(cudaGraphExecMemsetNodeSetParams(program, set_node, &set));
  SHOW(cudaGraphExecMemcpyNodeSetParamsFromSymbol(program, node, cells + 6, variable, 8, 4, cudaMemcpyDeviceToDevice));
  show();
}

static void show_update(cudaGraphExec_t program, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo info{};
  SHOW(cudaGraphExecUpdate(program, graph, &info));
  const int result = run(program, cells);
  std::printf("result %d, names a node %d, gives %d\n", info.result, info.errorNode != nullptr, result);
}

static void children_and_updates() {
  const cudaGraph_t graph = chain({1}), inner = chain({2, 3});
  cudaGraphNode_t child = nullptr, empty = nullptr;
  SHOW(cudaGraphAddChildGraphNode(&child, graph, nodes_of(graph).data(), 1, inner));
  cudaGraphAddEmptyNode(&empty, graph, &child, 1);
  add_append(graph, {empty}, cells, 4);
  add_append(inner, {nodes_of(inner)[1]}, cells, 9);
  const cudaGraphExec_t program = instantiate(graph);
  VALUE(run(program, cells));
  SHOW(cudaGraphNodeSetEnabled(program, child, 0));
  SHOW(cudaGraphExecChildGraphNodeSetParams(program, child, inner));
  SHOW(cudaGraphExecChildGraphNodeSetParams(program, child, chain({5, 6})));
  VALUE(run(program, cells));
  cudaGraph_t embedded = nullptr;
  SHOW(cudaGraphChildGraphNodeGetGraph(child, &embedded));
  SHOW(cudaGraphDestroy(embedded));
  const Append launch(cells, 8);
  SHOW(cudaGraphKernelNodeSetParams(nodes_of(embedded)[0], &launch.parameters));
  show_update(program, graph);

  const cudaGraph_t original = chain({1, 2}), same = chain({3, 4}), apart = new_graph(), other_type = chain({1});
  const cudaGraphExec_t pair = instantiate(original);
  show_update(pair, same);
  SHOW(cudaGraphExecKernelNodeSetParams(pair, nodes_of(same)[0], &launch.parameters));
  SHOW(cudaGraphExecKernelNodeSetParams(pair, nodes_of(original)[1], &launch.parameters));
  show_update(pair, chain({1}));
  for (const int digit : {1, 2}) add_append(apart, {}, cells, digit);
  show_update(pair, apart);
  cudaGraphAddEmptyNode(&empty, other_type, nodes_of(other_type).data(), 1);
  show_update(pair, other_type);
}

// More branches than the graph has streams.
static void branches() {
  const cudaGraph_t graph = new_graph();
  std::vector<cudaGraphNode_t> ends;
  for (int branch = 1; branch < 16; ++branch) {
    int* own = cells + branch;
    cudaGraphNode_t node = nullptr;
    const cudaMemsetParams set{own, 0, static_cast<unsigned>(branch), 4, 1, 1};
    cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &set);
    for (int step = 0; step < branch % 4; ++step) node = add_append(graph, {node}, own, step);
    void* arguments[] = {&cells, &own};
    const cudaKernelNodeParams sum{reinterpret_cast<void*>(add_from), 2, 1, 0, arguments, nullptr};
    cudaGraphAddKernelNode(&ends.emplace_back(), graph, &node, 1, &sum);
  }
  add_append(graph, ends, cells, 7);
  const cudaGraphExec_t program = instantiate(graph);
  for (int round = 0; round < 2; ++round) VALUE(run(program, cells));
}

static bool has_graph_memory(cudaGraphMemAttributeType attribute) {
  unsigned long long bytes = 0;
  cudaDeviceGetGraphMemAttribute(0, attribute, &bytes);
  return bytes != 0;
}

static void memory() {
  const cudaGraph_t graph = new_graph(), freeing = new_graph();
  cudaGraphNode_t node = nullptr, freed = nullptr;
  cudaMemAllocNodeParams request{};
  request.bytesize = 1 << 20;
  SHOW(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &request));
  request.poolProps.allocType = cudaMemAllocationTypePinned;
  request.poolProps.location = {cudaMemLocationTypeDevice, 0};
  SHOW(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &request));
  void* const temporary = request.dptr;
  SHOW(cudaGraphAddMemFreeNode(&freed, graph, nullptr, 0, cells));
  SHOW(cudaGraphAddMemFreeNode(&freed, graph, &node, 1, temporary));
  SHOW(cudaGraphAddMemFreeNode(&node, graph, &freed, 1, temporary));
  SHOW(cudaGraphAddMemFreeNode(&node, freeing, nullptr, 0, temporary));
  SHOW(cudaGraphAddMemAllocNode(&node, graph, &freed, 1, &request));
  VALUE(request.dptr == temporary);
  int* const kept = static_cast<int*>(request.dptr);
  const cudaMemsetParams set{kept, 0, 4, 4, 1, 1};
  SHOW(cudaGraphAddMemsetNode(&node, graph, &node, 1, &set));
  add_append(graph, {node}, kept, 2);
  cudaGraph_t clone = nullptr;
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphAddChildGraphNode(&freed, new_graph(), nullptr, 0, graph));
  SHOW(cudaGraphDestroyNode(node));
  cudaGraphExec_t program = instantiate(graph), another = nullptr;
  SHOW(cudaGraphInstantiate(&another, graph));
  SHOW(cudaGraphLaunch(program, nullptr));
  int result = 0;
  cudaMemcpy(&result, kept, 4, cudaMemcpyDeviceToHost);
  VALUE(result);
  VALUE(has_graph_memory(cudaGraphMemAttrUsedMemCurrent));
  SHOW(cudaGraphLaunch(program, nullptr));
  SHOW(cudaFreeAsync(kept, nullptr));
  SHOW(cudaGraphLaunch(program, nullptr));
  SHOW(cudaFree(kept));
  SHOW(cudaFree(kept));
  SHOW(cudaGraphAddMemFreeNode(&node, freeing, nullptr, 0, kept));
  another = instantiate(freeing);
  SHOW(cudaGraphLaunch(another, nullptr));
  for (int round = 0; round < 2; ++round) {
    SHOW(cudaGraphLaunch(program, nullptr));
    SHOW(cudaGraphLaunch(another, nullptr));
  }
  cudaGraphExecDestroy(another);
  cudaGraphDestroy(freeing);
  cudaGraphExecDestroy(program);
  SHOW(cudaGraphInstantiate(&program, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  for (int round = 0; round < 2; ++round) SHOW(cudaGraphLaunch(program, nullptr));
  cudaGraphExecDestroy(program);
  cudaGraphDestroy(graph);
  // The memory outlives the graph that allocated it.
  result = 0;
  cudaMemcpy(&result, kept, 4, cudaMemcpyDeviceToHost);
  VALUE(result);
  SHOW(cudaFree(kept));
  cudaDeviceSynchronize();
  SHOW(cudaDeviceGraphMemTrim(0));
  VALUE(has_graph_memory(cudaGraphMemAttrReservedMemCurrent));
  VALUE(has_graph_memory(cudaGraphMemAttrReservedMemHigh));
}

static std::atomic<bool> is_open{false};
static std::atomic<int> destroyed{0};

static void CUDART_CB wait_until_open(void*) {
  while (!is_open) std::this_thread::yield();
}

static void user_objects() {
  const cudaGraph_t graph = new_graph();
  cudaUserObject_t object = nullptr;
  const cudaHostFn_t destroy = [](void*) { destroyed = is_open ? 1 : 2; };
  SHOW(cudaUserObjectCreate(&object, nullptr, destroy, 1, 0));
  SHOW(cudaUserObjectCreate(&object, nullptr, destroy, 0, cudaUserObjectNoDestructorSync));
  SHOW(cudaUserObjectCreate(&object, nullptr, destroy, 2, cudaUserObjectNoDestructorSync));
  SHOW(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  SHOW(cudaUserObjectRelease(object));
  cudaGraphNode_t node = nullptr;
  const cudaHostNodeParams host{wait_until_open, nullptr};
  SHOW(cudaGraphAddHostNode(&node, graph, nullptr, 0, &host));
  const cudaGraphExec_t program = instantiate(graph);
  SHOW(cudaGraphLaunch(program, nullptr));
  SHOW(cudaGraphDestroy(graph));
  SHOW(cudaGraphExecDestroy(program));
  is_open = true;
  cudaDeviceSynchronize();
  while (destroyed == 0) std::this_thread::yield();
  VALUE(destroyed.load());
}

int main() {
  cudaMalloc(&cells, 64);
  edges();
  kernels();
  copies_and_sets();
  children_and_updates();
  branches();
  memory();
  user_objects();
}
