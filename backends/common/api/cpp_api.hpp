// All that CUDA's runtime API has for C++ alone. The includer has included functions.h.
#pragma once

#include "overloads.hpp"

namespace lockstep {
namespace detail {

// Fails a call of a function that a header defines.
cudaError_t refuse_call(cudaError_t error);

}  // namespace detail
}  // namespace lockstep

inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

template <class Kernel>
cudaError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  return cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments, shared_bytes,
                                     stream);
}
template <class Kernel>
cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes = 0,
                             cudaStream_t stream = nullptr) {
  return cudaLaunchKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments, shared_bytes, stream);
}

#include "block_sizes.hpp"
#include "child_launches.hpp"
#include "graph_edge_forms.hpp"
#include "peer_boxes.hpp"

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, Kernel* kernel, size_t shared_bytes = 0,
                                               int block_size_limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(grid_size, block_size, kernel, shared_bytes, block_size_limit);
}

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "per_thread_stream.hpp"
#endif

// Their calls follow the choice above.
#include "batches.hpp"
#include "extended_launch.hpp"

#include "graph_overloads.hpp"
