// Launches in device code.
#pragma once

#include "streams.hpp"

namespace lockstep {
namespace detail {
namespace children {

inline cudaStream_t meant(cudaStream_t stream) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  stream = own_stream(stream);
#endif
  return stream;
}

// What the dialect pass makes of <<<>>>.
struct Configuration {
  Configuration(dim3 blocks, dim3 threads, size_t bytes = 0, cudaStream_t given = nullptr)
      : grid(blocks), block(threads), shared_bytes(bytes), stream(meant(given)) {}
  // This makes clang end the lives of the temporaries that the front end adds to a launch.
  ~Configuration() {}  // NOLINT(modernize-use-equals-default)

  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
};

inline bool fits(dim3 extent, unsigned x, unsigned y, unsigned z) {
  return extent.x - 1 < x && extent.y - 1 < y && extent.z - 1 < z;
}

inline cudaError_t launch(const Configuration& shape, const void* kernel, const void* arguments, size_t bytes_given) {
  KernelFacts facts{};
  if (!lockstep_child_kernel(kernel, &facts)) return noted(cudaErrorInvalidDeviceFunction);
  const dim3 grid = shape.grid, block = shape.block;
  if (!fits(grid, INT_MAX, 65535, 65535) || !fits(block, 1024, 1024, 64) ||
      block.x * block.y * block.z > static_cast<unsigned>(facts.thread_limit) ||
      shape.shared_bytes > static_cast<size_t>(facts.dynamic_shared_limit))
    return noted(cudaErrorInvalidConfiguration);
  if (bytes_given < facts.argument_bytes) return noted(cudaErrorInvalidValue);
  Request request = request_in(shape.stream, Action::launch);
  request.kernel = kernel;
  request.argument_bytes = facts.argument_bytes;
  request.blocks[0] = grid.x, request.blocks[1] = grid.y, request.blocks[2] = grid.z;
  request.threads[0] = block.x, request.threads[1] = block.y, request.threads[2] = block.z;
  request.shared_bytes = static_cast<unsigned>(shape.shared_bytes);
  return queue(request, arguments);
}

// compiler/frontend/child_launches.cpp calls these two in the place of a kernel.
inline void* pack_child_argument(void* packed, size_t offset, void* argument, size_t bytes) {
  __builtin_memcpy(static_cast<char*>(packed) + offset, argument, bytes);
  return packed;
}

inline void launch_child(void* configuration, void* kernel, void* packed, size_t bytes) {
  launch(*static_cast<const Configuration*>(configuration), kernel, packed, bytes);
}

// Stands just before a buffer of parameters, on the kernels' heap.
struct alignas(16) BufferHead {
  size_t bytes;
  void* kernel;
  dim3 grid, block;
  unsigned shared_bytes;
};

inline void* make_buffer(const BufferHead& head) {
  auto* made = static_cast<BufferHead*>(head.bytes <= INT_MAX ? malloc(sizeof head + head.bytes) : nullptr);
  if (made == nullptr) return noted(cudaErrorMemoryAllocation), nullptr;
  *made = head;
  return made + 1;
}

LOCKSTEP_IN_KERNELS(cudaGetParameterBuffer, void*, get_buffer, size_t /*alignment*/, size_t bytes) {
  return make_buffer({bytes, nullptr, {}, {}, 0});
}

LOCKSTEP_IN_KERNELS(cudaGetParameterBufferV2, void*, get_buffer, void* kernel, dim3 grid, dim3 block,
                    unsigned shared_bytes) {
  KernelFacts facts{};
  if (!lockstep_child_kernel(kernel, &facts)) return noted(cudaErrorInvalidDeviceFunction), nullptr;
  return make_buffer({facts.argument_bytes, kernel, grid, block, shared_bytes});
}

LOCKSTEP_IN_KERNELS(cudaLaunchDevice, cudaError_t, launch_buffer, void* kernel, void* buffer, dim3 grid, dim3 block,
                    unsigned shared_bytes, cudaStream_t stream) {
  BufferHead* const head = buffer != nullptr ? static_cast<BufferHead*>(buffer) - 1 : nullptr;
  const cudaError_t error = launch({grid, block, shared_bytes, stream}, kernel, buffer, head ? head->bytes : 0);
  free(head);
  return error;
}

LOCKSTEP_IN_KERNELS(cudaLaunchDeviceV2, cudaError_t, launch_buffer, void* buffer, cudaStream_t stream) {
  if (buffer == nullptr) return noted(cudaErrorInvalidValue);
  const BufferHead& head = static_cast<BufferHead*>(buffer)[-1];
  return launch_buffer(head.kernel, buffer, head.grid, head.block, head.shared_bytes, stream);
}

}  // namespace children
}  // namespace detail
}  // namespace lockstep
