#include "graphs.hpp"

#include <algorithm>

namespace lockstep::detail::cuda {
namespace {

void* kernel_of(const CUDA_KERNEL_NODE_PARAMS& launch) {
  return launch.func != nullptr ? launch.func : static_cast<void*>(launch.kern);
}

CUmemorytype type_of(cudaArray_t array, const void* memory) {
  if (array != nullptr) return CU_MEMORYTYPE_ARRAY;
  cudaPointerAttributes place{};
  check(cudaPointerGetAttributes(&place, memory));
  return place.type == cudaMemoryTypeHost || place.type == cudaMemoryTypeUnregistered ? CU_MEMORYTYPE_HOST
                                                                                      : CU_MEMORYTYPE_DEVICE;
}

}  // namespace

KernelNode::KernelNode(const CUDA_KERNEL_NODE_PARAMS& launch)
    : arguments_(kernel_of(launch), launch.kernelParams, launch.extra),
      launch_{kernel_of(launch),
              {launch.gridDimX, launch.gridDimY, launch.gridDimZ},
              {launch.blockDimX, launch.blockDimY, launch.blockDimZ},
              launch.sharedMemBytes,
              arguments_.addresses(),
              nullptr} {}

void get_kernel_node(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* launch) {
  cudaKernelNodeParams same{};
  check(cudaGraphKernelNodeGetParams(node, &same));
  output(launch) = {static_cast<CUfunction>(same.func),
                    same.gridDim.x,
                    same.gridDim.y,
                    same.gridDim.z,
                    same.blockDim.x,
                    same.blockDim.y,
                    same.blockDim.z,
                    same.sharedMemBytes,
                    same.kernelParams,
                    nullptr,
                    nullptr,
                    nullptr};
}

void get_copy_node(CUgraphNode node, CUDA_MEMCPY3D* copy) {
  cudaMemcpy3DParms same{};
  check(cudaGraphMemcpyNodeGetParams(node, &same));
  const auto from = reinterpret_cast<CUarray>(same.srcArray), to = reinterpret_cast<CUarray>(same.dstArray);
  const size_t from_unit = from != nullptr ? texel_bytes(from) : 1, to_unit = to != nullptr ? texel_bytes(to) : 1;
  const cudaPitchedPtr &source = same.srcPtr, &target = same.dstPtr;
  output(copy) = {same.srcPos.x * from_unit,
                  same.srcPos.y,
                  same.srcPos.z,
                  0,
                  type_of(same.srcArray, source.ptr),
                  source.ptr,
                  as_address(source.ptr),
                  from,
                  nullptr,
                  source.pitch,
                  source.ysize,
                  same.dstPos.x * to_unit,
                  same.dstPos.y,
                  same.dstPos.z,
                  0,
                  type_of(same.dstArray, target.ptr),
                  target.ptr,
                  as_address(target.ptr),
                  to,
                  nullptr,
                  target.pitch,
                  target.ysize,
                  same.extent.width * std::max(from_unit, to_unit),
                  same.extent.height,
                  same.extent.depth};
}

void add_allocation_node(CUgraphNode* node, CUgraph graph, const CUgraphNode* before, size_t count,
                         CUDA_MEM_ALLOC_NODE_PARAMS* allocation) {
  cudaMemAllocNodeParams same{to_runtime(input(allocation).poolProps), to_runtime(allocation->accessDescs),
                              allocation->accessDescCount, allocation->bytesize, nullptr};
  check(cudaGraphAddMemAllocNode(node, graph, before, count, &same));
  allocation->dptr = as_address(same.dptr);
}

void instantiate(CUgraphExec* executable, CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS* parameters) {
  cudaGraphInstantiateParams same{input(parameters).flags, stream_of(parameters->hUploadStream), nullptr, {}};
  const cudaError_t status = cudaGraphInstantiateWithParams(executable, graph, &same);
  parameters->hErrNode_out = same.errNode_out;
  parameters->result_out = static_cast<CUgraphInstantiateResult>(same.result_out);
  check(status);
}

}  // namespace lockstep::detail::cuda
