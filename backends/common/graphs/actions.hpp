// Makes what a node does from a program's parameters. Each function checks them for the current device.
#pragma once

#include "graph.hpp"

namespace lockstep::detail::graphs {

Launch make_action(const cudaKernelNodeParams& parameters);
CopyAction make_action(const cudaMemcpy3DParms& parameters);
SetAction make_action(const cudaMemsetParams& parameters);
cudaHostNodeParams make_action(const cudaHostNodeParams& parameters);

CopyAction make_copy(const Copy& rows, cudaMemcpyKind kind);
SetAction make_set(const cudaPitchedPtr& to, Pattern pattern, cudaExtent extent);

}  // namespace lockstep::detail::graphs
