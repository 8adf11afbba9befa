// The API for adding nodes, and for reading and changing what they do.

#include "../runtime/on_device.hpp"
#include "../runtime/stream_attributes.hpp"
#include "actions.hpp"
#include "executable.hpp"
#include "memory.hpp"

using namespace lockstep::detail::graphs;

namespace {

// Makes an action from the program's parameters, once the graphs are locked.
using Maker = std::function<Action()>;

template <class Parameters>
Maker given(const Parameters* parameters) {
  return [=] { return make_action(input(parameters)); };
}

Maker linear(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return [=] { return make_copy(linear_copy(to, from, bytes), kind); };
}

Maker to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return [=] { return make_copy(rows_to_symbol(symbol, from, bytes, offset, kind), kind); };
}

Maker from_symbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return [=] { return make_copy(rows_from_symbol(to, symbol, bytes, offset, kind), kind); };
}

template <class Kind>
Maker on_event(cudaEvent_t event) {
  return [=] {
    require(event != nullptr);
    has_been_recorded(event);
    return Kind{event};
  };
}

Maker clone_of(cudaGraph_t child) {
  return [=] {
    const Graph& found = find_graph(child);
    require(!found.has_memory_nodes() && found.conditions.empty(), cudaErrorNotSupported);
    return Child{found.clone()};
  };
}

// For the kinds that a node can be given again.
Maker given_any(const cudaGraphNodeParams* any) {
  return [=]() -> Action {
    switch (input(any).type) {
      case cudaGraphNodeTypeKernel: return make_action(any->kernel);
      case cudaGraphNodeTypeMemcpy: return make_action(any->memcpy.copyParams);
      case cudaGraphNodeTypeMemset: return make_action(any->memset);
      case cudaGraphNodeTypeHost: return make_action(any->host);
      case cudaGraphNodeTypeEmpty: return Nothing();
      case cudaGraphNodeTypeWaitEvent: return on_event<Wait>(any->eventWait.event)();
      case cudaGraphNodeTypeEventRecord: return on_event<Record>(any->eventRecord.event)();
      case cudaGraphNodeTypeGraph:
        require(any->graph.ownership == cudaGraphChildGraphOwnershipClone, cudaErrorNotSupported);
        return clone_of(any->graph.graph)();
      case cudaGraphNodeTypeExtSemaphoreSignal:
      case cudaGraphNodeTypeExtSemaphoreWait: throw Failure{cudaErrorNotSupported};
      default: throw Failure{cudaErrorInvalidValue};
    }
  };
}

template <class Add>
cudaError_t add_with(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* before, size_t count, Add add) {
  return with_graphs([&] {
    Graph& found = find_graph(graph);
    require(node != nullptr);
    *node = add(found, found.find(before, count)).handle;
  });
}

cudaError_t add(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* before, size_t count,
                const Maker& make) {
  return add_with(node, graph, before, count, [&](Graph& found, const std::vector<Node*>& earlier) -> Node& {
    return found.add(make(), earlier, current());
  });
}

// A launch keeps its attributes.
void replace(Node& node, Action action) {
  require(type_of(action) == type_of(node.action));
  const auto* old = std::get_if<Launch>(&node.action);
  if (auto* launch = std::get_if<Launch>(&action); launch != nullptr && old != nullptr) {
    launch->is_cooperative = old->is_cooperative;
    launch->priority = old->priority;
  }
  node.action = action;
}

cudaError_t change(cudaGraphNode_t node, const Maker& make) {
  return with_graphs([&] {
    Node& found = find_node(node);
    const OnDevice on_device(found.device);
    for (const auto& inner : graphs_in(found.action)) require_no_capture(*inner);
    replace(found, make());
  });
}

cudaError_t change(cudaGraphExec_t executable, cudaGraphNode_t node, const Maker& make) {
  return with_graphs([&] {
    change_executable(executable, node, [&](Node& own) {
      const Action action = make();
      const auto* child = std::get_if<Child>(&action);
      if (child == nullptr) return replace(own, action);
      require(update(*action_of<Child>(own).graph, *child->graph).result == cudaGraphExecUpdateSuccess,
              cudaErrorGraphExecUpdateFailure);
    });
  });
}

template <class Kind, class Result, class Read>
cudaError_t read(cudaGraphNode_t node, Result* result, Read from_action) {
  return with_graphs([&] { output(result) = std::invoke(from_action, action_of<Kind>(find_node(node))); });
}

// The graph that made the handle may be one that holds this one.
Node& add_conditional(Graph& graph, const std::vector<Node*>& before, cudaConditionalNodeParams& parameters) {
  require(is_at_most(parameters.type, cudaGraphCondTypeSwitch) && parameters.size != 0);
  require(parameters.type == cudaGraphCondTypeSwitch ||
          parameters.size <= (parameters.type == cudaGraphCondTypeIf ? 2 : 1));
  Conditional conditional{find_condition(parameters.handle), parameters.type, {}, {}};
  for (unsigned i = 0; i < parameters.size; ++i) {
    conditional.handles.push_back(conditional.bodies.emplace_back(std::make_shared<Graph>())->handle);
  }
  Node& node = graph.add(std::move(conditional), before, current());
  parameters.phGraph_out = action_of<Conditional>(node).handles.data();
  return node;
}

}  // namespace

cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* before,
                                const cudaGraphEdgeData* edges, size_t count, cudaGraphNodeParams* parameters) {
  return with_graphs([&] {
    require_known_edges(edges, count);
    switch (input(parameters).type) {
      case cudaGraphNodeTypeMemAlloc: return cudaGraphAddMemAllocNode(node, graph, before, count, &parameters->alloc);
      case cudaGraphNodeTypeMemFree: return cudaGraphAddMemFreeNode(node, graph, before, count, parameters->free.dptr);
      case cudaGraphNodeTypeConditional:
        return add_with(node, graph, before, count, [&](Graph& found, const std::vector<Node*>& earlier) -> Node& {
          return add_conditional(found, earlier, parameters->conditional);
        });
      default: return add(node, graph, before, count, given_any(parameters));
    }
  });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return change(node, given_any(parameters));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return change(executable, node, given_any(parameters));
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* before,
                                  size_t count) {
  return add(node, graph, before, count, [] { return Nothing(); });
}

// The three calls that give a node of one kind its action.
#define LOCKSTEP_NODE_CALLS(adds, sets, sets_in_executable, make, ...)                                    \
  cudaError_t adds(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* before, size_t count, \
                   __VA_ARGS__) {                                                                         \
    return add(node, graph, before, count, make);                                                         \
  }                                                                                                       \
  cudaError_t sets(cudaGraphNode_t node, __VA_ARGS__) { return change(node, make); }                      \
  cudaError_t sets_in_executable(cudaGraphExec_t executable, cudaGraphNode_t node, __VA_ARGS__) {         \
    return change(executable, node, make);                                                                \
  }
#define LOCKSTEP_NODE_KIND(kind, form, make, ...)                                           \
  LOCKSTEP_NODE_CALLS(cudaGraphAdd##kind##Node##form, cudaGraph##kind##NodeSetParams##form, \
                      cudaGraphExec##kind##NodeSetParams##form, make, __VA_ARGS__)

LOCKSTEP_NODE_KIND(Kernel, , given(parameters), const cudaKernelNodeParams* parameters)
LOCKSTEP_NODE_KIND(Memset, , given(parameters), const cudaMemsetParams* parameters)
LOCKSTEP_NODE_KIND(Host, , given(parameters), const cudaHostNodeParams* parameters)
LOCKSTEP_NODE_KIND(Memcpy, , given(parameters), const cudaMemcpy3DParms* parameters)
LOCKSTEP_NODE_KIND(Memcpy, 1D, linear(to, from, bytes, kind), void* to, const void* from, size_t bytes,
                   cudaMemcpyKind kind)
LOCKSTEP_NODE_KIND(Memcpy, ToSymbol, to_symbol(symbol, from, bytes, offset, kind), const void* symbol, const void* from,
                   size_t bytes, size_t offset, cudaMemcpyKind kind)
LOCKSTEP_NODE_KIND(Memcpy, FromSymbol, from_symbol(to, symbol, bytes, offset, kind), void* to, const void* symbol,
                   size_t bytes, size_t offset, cudaMemcpyKind kind)
LOCKSTEP_NODE_CALLS(cudaGraphAddEventRecordNode, cudaGraphEventRecordNodeSetEvent, cudaGraphExecEventRecordNodeSetEvent,
                    on_event<Record>(event), cudaEvent_t event)
LOCKSTEP_NODE_CALLS(cudaGraphAddEventWaitNode, cudaGraphEventWaitNodeSetEvent, cudaGraphExecEventWaitNodeSetEvent,
                    on_event<Wait>(event), cudaEvent_t event)

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* before,
                                       size_t count, cudaGraph_t child) {
  return add(node, graph, before, count, clone_of(child));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, cudaGraph_t child) {
  return change(executable, node, clone_of(child));
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* before,
                                     size_t count, cudaMemAllocNodeParams* parameters) {
  return add_with(node, graph, before, count, [&](Graph& found, const std::vector<Node*>& earlier) -> Node& {
    const cudaMemPoolProps& pool = input(parameters).poolProps;
    require(pool.allocType == cudaMemAllocationTypePinned && pool.location.type == cudaMemLocationTypeDevice);
    require(pool.handleTypes == cudaMemHandleTypeNone, cudaErrorNotSupported);
    const cudaMemAccessDesc* accesses = parameters->accessDescs;
    require(accesses != nullptr || parameters->accessDescCount == 0);
    Node& added = add_allocation(found, earlier, pool.location.id, parameters->bytesize,
                                 {accesses, accesses + parameters->accessDescCount});
    parameters->dptr = action_of<Allocate>(added).block->address;
    return added;
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* before,
                                    size_t count, void* pointer) {
  return add_with(node, graph, before, count, [&](Graph& found, const std::vector<Node*>& earlier) -> Node& {
    return add_free(found, earlier, pointer);
  });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph, unsigned initial,
                                             unsigned flags) {
  return with_graphs([&] {
    Graph& found = find_graph(graph);
    require(handle != nullptr && flags <= cudaGraphCondAssignDefault);
    found.conditions.push_back({add_condition(), initial, flags != 0});
    *handle = reinterpret_cast<uintptr_t>(found.conditions.back().value->address);
  });
}

// As in CUDA, the program may not know the kernels of a library.
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return with_graphs([&] {
    require(!std::holds_alternative<LibraryCall>(find_node(node).action), cudaErrorInvalidDeviceFunction);
    const Launch& launch = action_of<Launch>(find_node(node));
    output(parameters) = {
        const_cast<void*>(launch.kernel), launch.grid, launch.block, static_cast<unsigned>(launch.shared_bytes),
        launch.arguments.addresses(),     nullptr};
  });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return read<CopyAction>(node, parameters, &CopyAction::parameters);
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return read<SetAction>(node, parameters, &SetAction::parameters);
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return read<cudaHostNodeParams>(node, parameters, [](const cudaHostNodeParams& host) { return host; });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return read<Child>(node, child, [](const Child& held) { return held.graph->handle; });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return read<Record>(node, event, &Record::event);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return read<Wait>(node, event, &Wait::event);
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* parameters) {
  return read<Allocate>(node, parameters, [](const Allocate& allocate) {
    cudaMemAllocNodeParams result{
        {}, allocate.accesses.data(), allocate.accesses.size(), allocate.bytes, allocate.block->address};
    result.poolProps.allocType = cudaMemAllocationTypePinned;
    result.poolProps.location = {cudaMemLocationTypeDevice, allocate.block->device()};
    return result;
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return read<Free>(node, static_cast<void**>(pointer), [](const Free& free) { return free.block->address; });
}

// The other attributes are hints, which are not kept.
cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue* value) {
  return read<Launch>(node, value, [&](const Launch& launch) {
    cudaKernelNodeAttrValue result{};
    if (attribute == cudaLaunchAttributeCooperative) result.cooperative = launch.is_cooperative ? 1 : 0;
    if (attribute == cudaLaunchAttributePriority) result.priority = launch.priority;
    return result;
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value) {
  return with_graphs([&] {
    Launch launch = action_of<Launch>(find_node(node));
    require_valid(attribute, input(value));
    require(attribute != cudaLaunchAttributeProgrammaticEvent && attribute != cudaLaunchAttributeLaunchCompletionEvent);
    if (attribute == cudaLaunchAttributeCooperative) launch.is_cooperative = value->cooperative != 0;
    if (attribute == cudaLaunchAttributePriority) launch.priority = value->priority;
    require_launchable(launch);
    action_of<Launch>(find_node(node)) = launch;
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  return with_graphs([&] {
    const Launch& source = action_of<Launch>(find_node(from));
    Launch& target = action_of<Launch>(find_node(to));
    target.is_cooperative = source.is_cooperative;
    target.priority = source.priority;
  });
}
