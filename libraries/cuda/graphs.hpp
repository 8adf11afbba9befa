// The parameters of graphs as the runtime takes them, and the calls on graphs that differ from the runtime's.
#pragma once

#include "arguments.hpp"
#include "conversions.hpp"

namespace lockstep::detail::cuda {

// These two live to the end of the call that they are made for.
class KernelNode {
 public:
  explicit KernelNode(const CUDA_KERNEL_NODE_PARAMS& launch);
  operator const cudaKernelNodeParams*() const { return &launch_; }

 private:
  Arguments arguments_;
  cudaKernelNodeParams launch_;
};

struct CopyNode {
  cudaMemcpy3DParms copy;

  operator const cudaMemcpy3DParms*() const { return &copy; }
};

inline KernelNode to_runtime(const CUDA_KERNEL_NODE_PARAMS* launch) { return KernelNode(input(launch)); }
inline CopyNode to_runtime(const CUDA_MEMCPY3D* copy) { return {to_runtime(input(copy))}; }

void get_kernel_node(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* launch);
void get_copy_node(CUgraphNode node, CUDA_MEMCPY3D* copy);
void add_allocation_node(CUgraphNode* node, CUgraph graph, const CUgraphNode* before, size_t count,
                         CUDA_MEM_ALLOC_NODE_PARAMS* allocation);
void instantiate(CUgraphExec* executable, CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS* parameters);

}  // namespace lockstep::detail::cuda
