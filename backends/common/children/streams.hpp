// Streams and events in device code. Each is only a number, which the requests carry to the host.
#pragma once

#include "errors.hpp"

namespace lockstep {
namespace detail {
namespace children {

inline Request request_in(cudaStream_t stream, Action action) {
  Request request{};
  request.action = action;
  request.stream = stream == cudaStreamLegacy ? block_stream : reinterpret_cast<Word>(stream);
  if (request.stream == block_stream || request.stream == thread_stream)
    request.owning_block = blockIdx.x + gridDim.x * (blockIdx.y + Word{gridDim.y} * blockIdx.z);
  if (request.stream == thread_stream) request.owning_thread = thread_in_block();
  return request;
}

inline cudaError_t queue(const Request& request, const void* arguments) {
  return noted(static_cast<cudaError_t>(lockstep_child_queue(&request, arguments)));
}

template <class Handle>
cudaError_t create(Handle* handle, bool has_valid_flags) {
  if (!has_valid_flags) return noted(cudaErrorInvalidValue);
  return give(handle, reinterpret_cast<Handle>(lockstep_child_handle()));  // NOLINT(performance-no-int-to-ptr)
}

inline bool is_created(const void* handle) { return reinterpret_cast<Word>(handle) >= first_handle; }

inline cudaError_t destroy(const void* handle) {
  return noted(is_created(handle) ? cudaSuccess : cudaErrorInvalidValue);
}

inline cudaError_t queue_event(Action action, cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (flags > cudaEventRecordExternal || !is_created(event) || stream == cudaStreamTailLaunch ||
      stream == cudaStreamFireAndForget)
    return noted(cudaErrorInvalidValue);
  Request request = request_in(stream, action);
  request.event = reinterpret_cast<Word>(event);
  return queue(request, nullptr);
}

LOCKSTEP_IN_KERNELS(cudaStreamCreateWithFlags, cudaError_t, create_stream, cudaStream_t* stream, unsigned flags) {
  return create(stream, flags <= cudaStreamNonBlocking);
}

LOCKSTEP_IN_KERNELS(cudaEventCreateWithFlags, cudaError_t, create_event, cudaEvent_t* event, unsigned flags) {
  return create(event, (flags & ~cudaEventBlockingSync) == cudaEventDisableTiming);
}

LOCKSTEP_IN_KERNELS(cudaStreamDestroy, cudaError_t, destroy_stream, cudaStream_t stream) { return destroy(stream); }

LOCKSTEP_IN_KERNELS(cudaEventDestroy, cudaError_t, destroy_event, cudaEvent_t event) { return destroy(event); }

LOCKSTEP_IN_KERNELS(cudaEventRecord, cudaError_t, record, cudaEvent_t event, cudaStream_t stream) {
  return queue_event(Action::record, event, stream, 0);
}

LOCKSTEP_IN_KERNELS(cudaEventRecordWithFlags, cudaError_t, record, cudaEvent_t event, cudaStream_t stream,
                    unsigned flags) {
  return queue_event(Action::record, event, stream, flags);
}

LOCKSTEP_IN_KERNELS(cudaStreamWaitEvent, cudaError_t, wait, cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return queue_event(Action::wait, event, stream, flags);
}

}  // namespace children
}  // namespace detail
}  // namespace lockstep
