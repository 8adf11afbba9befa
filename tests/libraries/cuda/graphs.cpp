// The driver's graphs. The runtime's own tests cover what they mean, so these follow the parameters through.
#include <string>

#include "fixture.hpp"

namespace {

void run(CUgraphExec executable, CUstream stream) {
  ok(cuGraphLaunch(executable, stream));
  ok(cuStreamSynchronize(stream));
}

void count_call(void* calls) { ++*static_cast<int*>(calls); }

}  // namespace

TEST_CASE_FIXTURE(WithModule, "sets, launches and copies are captured") {
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  ok(cuThreadExchangeStreamCaptureMode(&mode));
  CHECK(mode == CU_STREAM_CAPTURE_MODE_GLOBAL);
  ok(cuThreadExchangeStreamCaptureMode(&mode));

  CUgraph graph = nullptr;
  CUstreamCaptureStatus status{};
  const CUgraphNode* last = nullptr;
  size_t count = 0;
  ok(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  ok(cuMemsetD32Async(values, 0x10203, 2, stream));
  ok(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
  ok(cuStreamIsCapturing(stream, &status));
  CHECK(status == CU_STREAM_CAPTURE_STATUS_ACTIVE);
  ok(cuStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &last, nullptr, &count));
  REQUIRE(count == 1);
  CUgraphNode kernel = last[0];
  ok(cuStreamEndCapture(stream, &graph));
  ok(cuStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, CU_STREAM_CAPTURE_MODE_GLOBAL));
  ok(cuStreamUpdateCaptureDependencies(stream, &kernel, nullptr, 1, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
  ok(cuMemcpyDtoDAsync(values + 8, values, 4, stream));
  ok(cuStreamEndCapture(stream, &graph));
  ok(cuGraphGetNodes(graph, nullptr, &count));
  CHECK(count == 3);
  CHECK(read(values, 1) == Numbers{0});

  CUgraphExec executable = nullptr;
  ok(cuGraphInstantiate(&executable, graph, 0));
  ok(cuGraphUpload(executable, stream));
  run(executable, stream);
  CHECK(read(values, 4) == Numbers{0x10203 + 101, 0x10203, 0x10203 + 101, 0});
  unsigned is_enabled = 1;
  ok(cuGraphNodeSetEnabled(executable, kernel, 0));
  ok(cuGraphNodeGetEnabled(executable, kernel, &is_enabled));
  run(executable, stream);
  CHECK((is_enabled == 0 && read(values + 8, 1) == Numbers{0x10203}));
  ok(cuGraphExecDestroy(executable));
  ok(cuGraphDestroy(graph));
}

TEST_CASE_FIXTURE(WithModule, "an instantiated graph outlives the module of its kernel") {
  // NVIDIA's driver keeps the module's code but frees its variables, so this kernel uses none.
  std::string ptx = add_ptx;
  const std::string load = "ld.global.u32 %r6, [offset];";
  ptx.replace(ptx.find(load), load.size(), "mov.u32 %r6, 100;");
  ok(cuModuleLoadData(&module, ptx.c_str()));
  ok(cuModuleGetFunction(&add, module, "add"));
  const CUDA_KERNEL_NODE_PARAMS launch{add, 1, 1, 1, 1, 1, 1, 0, arguments, nullptr, nullptr, nullptr};
  CUgraph graph = nullptr;
  CUgraphNode node = nullptr;
  CUgraphExec launched = nullptr, fresh = nullptr;
  ok(cuGraphCreate(&graph, 0));
  ok(cuGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
  ok(cuGraphInstantiate(&launched, graph, 0));
  ok(cuGraphInstantiate(&fresh, graph, 0));
  ok(cuGraphDestroy(graph));
  run(launched, stream);
  ok(cuModuleUnload(module));
  for (CUgraphExec executable : {launched, fresh}) {
    run(executable, stream);
    ok(cuGraphExecDestroy(executable));
  }
  CHECK(read(values, 1) == Numbers{303});
}

TEST_CASE_FIXTURE(WithModule, "nodes are added, read and changed") {
  int calls = 0, other_calls = 0;
  CUDA_MEMSET_NODE_PARAMS set{values, 0, 7, 4, 1, 1};
  CUDA_KERNEL_NODE_PARAMS launch{add, 1, 1, 1, 1, 1, 1, 0, arguments, nullptr, nullptr, nullptr};
  CUDA_MEMCPY3D copy{};
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = values, copy.dstDevice = values + 4, copy.WidthInBytes = 4, copy.Height = copy.Depth = 1;
  CUDA_HOST_NODE_PARAMS call{count_call, &other_calls};
  CUgraph graph = nullptr;
  CUgraphNode nodes[4] = {};
  ok(cuGraphCreate(&graph, 0));
  ok(cuGraphAddMemsetNode(&nodes[0], graph, nullptr, 0, &set, context));
  ok(cuGraphAddKernelNode(&nodes[1], graph, &nodes[0], 1, &launch));
  ok(cuGraphAddMemcpyNode(&nodes[2], graph, &nodes[1], 1, &copy, context));
  ok(cuGraphAddHostNode(&nodes[3], graph, &nodes[2], 1, &call));
  CUgraphExec executable = nullptr;
  CUDA_GRAPH_INSTANTIATE_PARAMS how{};
  cuuint64_t flags = 1;
  ok(cuGraphInstantiateWithParams(&executable, graph, &how));
  ok(cuGraphExecGetFlags(executable, &flags));
  run(executable, stream);
  CHECK((flags == 0 && read(values, 2) == Numbers{108, 108}));

  set = {}, launch = {}, copy = {}, call = {};
  ok(cuGraphMemsetNodeGetParams(nodes[0], &set));
  ok(cuGraphKernelNodeGetParams(nodes[1], &launch));
  ok(cuGraphMemcpyNodeGetParams(nodes[2], &copy));
  ok(cuGraphHostNodeGetParams(nodes[3], &call));
  set.value = 8, launch.kernelParams = arguments, launch.blockDimX = 2, copy.dstDevice += 4, call.userData = &calls;
  ok(cuGraphExecMemsetNodeSetParams(executable, nodes[0], &set, context));
  ok(cuGraphExecKernelNodeSetParams(executable, nodes[1], &launch));
  ok(cuGraphExecMemcpyNodeSetParams(executable, nodes[2], &copy, context));
  ok(cuGraphExecHostNodeSetParams(executable, nodes[3], &call));
  run(executable, stream);
  CHECK(read(values, 3) == Numbers{109, 209, 109});

  set.value = 9, amount = 2, copy.dstDevice += 4;
  ok(cuGraphMemsetNodeSetParams(nodes[0], &set));
  ok(cuGraphKernelNodeSetParams(nodes[1], &launch));
  ok(cuGraphMemcpyNodeSetParams(nodes[2], &copy));
  ok(cuGraphHostNodeSetParams(nodes[3], &call));
  CUgraphExecUpdateResultInfo outcome{};
  ok(cuGraphExecUpdate(executable, graph, &outcome));
  run(executable, stream);
  CHECK(read(values, 4) == Numbers{111, 311, 109, 111});
  CHECK(Numbers{other_calls, calls} == Numbers{1, 2});

  CUkernelNodeAttrValue value{}, kept{};
  value.cooperative = 1;
  ok(cuGraphKernelNodeSetAttribute(nodes[1], CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE, &value));
  ok(cuGraphKernelNodeGetAttribute(nodes[1], CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE, &kept));
  CHECK(kept.cooperative == 1);
  ok(cuGraphExecDestroy(executable));
  ok(cuGraphDestroy(graph));
}

TEST_CASE_FIXTURE(InContext, "a graph tells its shape") {
  CUgraph graph = nullptr, child = nullptr, clone = nullptr, inner = nullptr;
  CUgraphNode record = nullptr, wait = nullptr, nested = nullptr, found[4] = {};
  CUevent events[2] = {}, kept[2] = {};
  for (CUevent& event : events) ok(cuEventCreate(&event, CU_EVENT_DEFAULT));
  ok(cuGraphCreate(&graph, 0));
  ok(cuGraphCreate(&child, 0));
  ok(cuGraphAddEmptyNode(found, child, nullptr, 0));
  ok(cuGraphAddEventRecordNode(&record, graph, nullptr, 0, events[0]));
  ok(cuGraphAddEventWaitNode(&wait, graph, nullptr, 0, events[0]));
  ok(cuGraphAddChildGraphNode(&nested, graph, &wait, 1, child));
  ok(cuGraphAddDependencies(graph, &record, &wait, nullptr, 1));
  ok(cuGraphEventRecordNodeSetEvent(record, events[1]));
  ok(cuGraphEventWaitNodeSetEvent(wait, events[1]));
  ok(cuGraphEventRecordNodeGetEvent(record, &kept[0]));
  ok(cuGraphEventWaitNodeGetEvent(wait, &kept[1]));
  ok(cuGraphChildGraphNodeGetGraph(nested, &inner));
  CHECK((kept[0] == events[1] && kept[1] == events[1] && inner != child));
  size_t count = 1;
  ok(cuGraphGetRootNodes(graph, &found[0], &count));
  ok(cuGraphNodeGetDependencies(wait, &found[1], nullptr, &count));
  ok(cuGraphNodeGetDependentNodes(wait, &found[2], nullptr, &count));
  CHECK((found[0] == record && found[1] == record && found[2] == nested));

  CUgraphExec executable = nullptr;
  ok(cuGraphInstantiate(&executable, graph, 0));
  ok(cuGraphExecEventRecordNodeSetEvent(executable, record, events[0]));
  ok(cuGraphExecEventWaitNodeSetEvent(executable, wait, events[0]));
  ok(cuGraphExecChildGraphNodeSetParams(executable, nested, child));
  run(executable, stream);
  ok(cuGraphExecDestroy(executable));

  CUgraphNodeType type{};
  ok(cuGraphClone(&clone, graph));
  ok(cuGraphNodeFindInClone(&found[3], wait, clone));
  ok(cuGraphNodeGetType(found[3], &type));
  CHECK(type == CU_GRAPH_NODE_TYPE_WAIT_EVENT);
  ok(cuGraphRemoveDependencies(graph, &record, &wait, nullptr, 1));
  ok(cuGraphDestroyNode(nested));
  ok(cuGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  CHECK(count == 0);
  ok(cuGraphDebugDotPrint(clone, "driver_graph.dot", 0));
  for (CUgraph one : {graph, child, clone}) ok(cuGraphDestroy(one));
  for (CUevent event : events) ok(cuEventDestroy(event));
}

TEST_CASE_FIXTURE(InContext, "a graph owns memory and a program's objects") {
  CUgraph graph = nullptr;
  CUgraphNode allocate = nullptr, release = nullptr;
  CUDA_MEM_ALLOC_NODE_PARAMS allocation{};
  allocation.poolProps.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  allocation.poolProps.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  allocation.bytesize = 1024;
  CUdeviceptr freed = 0;
  ok(cuGraphCreate(&graph, 0));
  ok(cuGraphAddMemAllocNode(&allocate, graph, nullptr, 0, &allocation));
  ok(cuGraphAddMemFreeNode(&release, graph, &allocate, 1, allocation.dptr));
  ok(cuGraphMemFreeNodeGetParams(release, &freed));
  CHECK((freed != 0 && freed == allocation.dptr));

  static int destroyed = 0;
  CUuserObject object = nullptr;
  ok(cuUserObjectCreate(&object, &destroyed, count_call, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
  ok(cuUserObjectRetain(object, 1));
  ok(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
  ok(cuGraphReleaseUserObject(graph, object, 1));
  CHECK(destroyed == 0);
  ok(cuUserObjectRelease(object, 1));
  ok(cuGraphDestroy(graph));

  cuuint64_t bytes = 0;
  ok(cuDeviceGraphMemTrim(0));
  ok(cuDeviceSetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_USED_MEM_HIGH, &bytes));
  ok(cuDeviceGetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT, &bytes));
  CHECK(bytes == 0);
}
